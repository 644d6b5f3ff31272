// ARGS: opt --linalg-generalize-named-ops --mlir-print-local-scope
// REFERENCE: same

func.func @dot(%a: memref<?xf32>, %b: memref<?xf32>, %out: memref<f32>) {
  linalg.dot ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%out : memref<f32>)
  return
}

func.func @matvec(%a: memref<?x?xf32>, %b: memref<?xf32>, %out: memref<?xf32>) {
  linalg.matvec ins(%a, %b : memref<?x?xf32>, memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

func.func @vecmat(%a: memref<?xf32>, %b: memref<?x?xf32>, %out: memref<?xf32>) {
  linalg.vecmat ins(%a, %b : memref<?xf32>, memref<?x?xf32>) outs(%out : memref<?xf32>)
  return
}

func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?xf32>)
  return
}

func.func @mmt4d(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.mmt4d ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @batch_matvec(%a: memref<?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?xf32>) {
  linalg.batch_matvec ins(%a, %b : memref<?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?xf32>)
  return
}

func.func @batch_vecmat(%a: memref<?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?xf32>) {
  linalg.batch_vecmat ins(%a, %b : memref<?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?xf32>)
  return
}

func.func @batch_matmul(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
  linalg.batch_matmul ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @batch_mmt4d(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.batch_mmt4d ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @batch_reduce_matmul(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?xf32>) {
  linalg.batch_reduce_matmul ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?xf32>)
  return
}

func.func @quantized_matmul(%a: memref<?x?xi32>, %b: memref<?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?xi32>) {
  linalg.quantized_matmul ins(%a, %b, %za, %zb : memref<?x?xi32>, memref<?x?xi32>, i32, i32) outs(%out : memref<?x?xi32>)
  return
}

func.func @quantized_batch_matmul(%a: memref<?x?x?xi32>, %b: memref<?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?xi32>) {
  linalg.quantized_batch_matmul ins(%a, %b, %za, %zb : memref<?x?x?xi32>, memref<?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?xi32>)
  return
}

func.func @conv_1d(%a: memref<?xf32>, %b: memref<?xf32>, %out: memref<?xf32>) {
  linalg.conv_1d ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

func.func @conv_2d(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?xf32>) {
  linalg.conv_2d ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?xf32>)
  return
}

func.func @conv_3d(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
  linalg.conv_3d ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @conv_1d_ncw_fcw(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
  linalg.conv_1d_ncw_fcw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @conv_1d_nwc_wcf(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @conv_2d_nchw_fchw(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.conv_2d_nchw_fchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @conv_2d_nchw_fchw_q(%a: memref<?x?x?x?xi32>, %b: memref<?x?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?xi32>) {
  linalg.conv_2d_nchw_fchw_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?xi32>)
  return
}

func.func @conv_2d_ngchw_fgchw(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.conv_2d_ngchw_fgchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @conv_2d_ngchw_gfchw(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.conv_2d_ngchw_gfchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @conv_2d_ngchw_gfchw_q(%a: memref<?x?x?x?x?xi32>, %b: memref<?x?x?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?x?xi32>) {
  linalg.conv_2d_ngchw_gfchw_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?x?xi32>, memref<?x?x?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?x?xi32>)
  return
}

func.func @conv_2d_nhwc_fhwc(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @conv_2d_nhwc_fhwc_q(%a: memref<?x?x?x?xi32>, %b: memref<?x?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?xi32>) {
  linalg.conv_2d_nhwc_fhwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?xi32>)
  return
}

func.func @conv_2d_nhwc_hwcf(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @conv_2d_nhwc_hwcf_q(%a: memref<?x?x?x?xi32>, %b: memref<?x?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?xi32>) {
  linalg.conv_2d_nhwc_hwcf_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?xi32>)
  return
}

func.func @conv_2d_nhwgc_gfhwc(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.conv_2d_nhwgc_gfhwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @conv_2d_nhwgc_gfhwc_q(%a: memref<?x?x?x?x?xi32>, %b: memref<?x?x?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?x?xi32>) {
  linalg.conv_2d_nhwgc_gfhwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?x?xi32>, memref<?x?x?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?x?xi32>)
  return
}

func.func @conv_3d_ncdhw_fcdhw(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.conv_3d_ncdhw_fcdhw {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @conv_3d_ndhwc_dhwcf(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.conv_3d_ndhwc_dhwcf {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @conv_3d_ndhwc_dhwcf_q(%a: memref<?x?x?x?x?xi32>, %b: memref<?x?x?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?x?xi32>) {
  linalg.conv_3d_ndhwc_dhwcf_q {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?x?xi32>, memref<?x?x?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?x?xi32>)
  return
}

func.func @depthwise_conv_1d_ncw_cw(%a: memref<?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?x?xf32>) {
  linalg.depthwise_conv_1d_ncw_cw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @depthwise_conv_1d_nwc_wc(%a: memref<?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?x?xf32>) {
  linalg.depthwise_conv_1d_nwc_wc {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @depthwise_conv_1d_nwc_wcm(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.depthwise_conv_1d_nwc_wcm {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @depthwise_conv_2d_nchw_chw(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.depthwise_conv_2d_nchw_chw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwc(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwc_q(%a: memref<?x?x?x?xi32>, %b: memref<?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?xi32>, memref<?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?xi32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm(%a: memref<?x?x?x?xf32>, %b: memref<?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: memref<?x?x?x?xi32>, %b: memref<?x?x?x?xi32>, %za: i32, %zb: i32, %out: memref<?x?x?x?x?xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b, %za, %zb : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%out : memref<?x?x?x?x?xi32>)
  return
}

func.func @depthwise_conv_3d_ncdhw_cdhw(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.depthwise_conv_3d_ncdhw_cdhw {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwc(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.depthwise_conv_3d_ndhwc_dhwc {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?x?x?xf32>, %out: memref<?x?x?x?x?x?xf32>) {
  linalg.depthwise_conv_3d_ndhwc_dhwcm {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%out : memref<?x?x?x?x?x?xf32>)
  return
}

func.func @pooling_ncw_max(%a: memref<?x?x?xf32>, %b: memref<?xf32>, %out: memref<?x?x?xf32>) {
  linalg.pooling_ncw_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @pooling_ncw_sum(%a: memref<?x?x?xf32>, %b: memref<?xf32>, %out: memref<?x?x?xf32>) {
  linalg.pooling_ncw_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @pooling_nwc_max(%a: memref<?x?x?xf32>, %b: memref<?xf32>, %out: memref<?x?x?xf32>) {
  linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @pooling_nwc_max_unsigned(%a: memref<?x?x?xi32>, %b: memref<?xi32>, %out: memref<?x?x?xi32>) {
  linalg.pooling_nwc_max_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xi32>, memref<?xi32>) outs(%out : memref<?x?x?xi32>)
  return
}

func.func @pooling_nwc_min(%a: memref<?x?x?xf32>, %b: memref<?xf32>, %out: memref<?x?x?xf32>) {
  linalg.pooling_nwc_min {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @pooling_nwc_min_unsigned(%a: memref<?x?x?xi32>, %b: memref<?xi32>, %out: memref<?x?x?xi32>) {
  linalg.pooling_nwc_min_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xi32>, memref<?xi32>) outs(%out : memref<?x?x?xi32>)
  return
}

func.func @pooling_nwc_sum(%a: memref<?x?x?xf32>, %b: memref<?xf32>, %out: memref<?x?x?xf32>) {
  linalg.pooling_nwc_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[5]> : tensor<1xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

func.func @pooling_nchw_max(%a: memref<?x?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.pooling_nchw_max {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @pooling_nchw_sum(%a: memref<?x?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.pooling_nchw_sum {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @pooling_nhwc_max(%a: memref<?x?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.pooling_nhwc_max {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @pooling_nhwc_max_unsigned(%a: memref<?x?x?x?xi32>, %b: memref<?x?xi32>, %out: memref<?x?x?x?xi32>) {
  linalg.pooling_nhwc_max_unsigned {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xi32>, memref<?x?xi32>) outs(%out : memref<?x?x?x?xi32>)
  return
}

func.func @pooling_nhwc_min(%a: memref<?x?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.pooling_nhwc_min {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @pooling_nhwc_min_unsigned(%a: memref<?x?x?x?xi32>, %b: memref<?x?xi32>, %out: memref<?x?x?x?xi32>) {
  linalg.pooling_nhwc_min_unsigned {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xi32>, memref<?x?xi32>) outs(%out : memref<?x?x?x?xi32>)
  return
}

func.func @pooling_nhwc_sum(%a: memref<?x?x?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.pooling_nhwc_sum {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[5, 6]> : tensor<2xi64>} ins(%a, %b : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

func.func @pooling_ndhwc_max(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.pooling_ndhwc_max {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @pooling_ndhwc_min(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.pooling_ndhwc_min {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}

func.func @pooling_ndhwc_sum(%a: memref<?x?x?x?x?xf32>, %b: memref<?x?x?xf32>, %out: memref<?x?x?x?x?xf32>) {
  linalg.pooling_ndhwc_sum {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[5, 6, 7]> : tensor<3xi64>} ins(%a, %b : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?x?x?xf32>)
  return
}
