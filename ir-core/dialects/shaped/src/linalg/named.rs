//! The loops and the body of each named op.

use super::payload::Payload::{self, Convert, Function, MultiplyAdd, Pool, Quantized, Random};
use ir::affine::{AffineExpr, AffineMap};
use ir::{Attr, Attrs};

#[derive(Clone, Copy)]
pub(super) struct Named {
    pub(super) name: &'static str,
    /// One letter for each loop, outermost first. Empty if there is one loop for each dimension of
    /// the output.
    loops: &'static str,
    /// The subscripts of each operand. The `n`th sum, such as `w+x`, is a position in the output and
    /// one in the window, which the `n`th stride and dilation scale.
    subscripts: &'static str,
    pub(super) payload: Payload,
}

const fn named(
    name: &'static str,
    loops: &'static str,
    subscripts: &'static str,
    payload: Payload,
) -> Named {
    Named { name, loops, subscripts, payload }
}

const fn pointwise(name: &'static str, payload: Payload) -> Named {
    named(name, "", "", payload)
}

const fn function(name: &'static str) -> Named {
    pointwise(name, Function(name))
}

pub(super) const NAMED: &[Named] = &[
    pointwise("copy", Convert),
    pointwise("fill", Convert),
    named("fill_rng_2d", "mn", " | | | m,n", Random),
    pointwise("max", Function("max_signed")),
    pointwise("min", Function("min_signed")),
    function("abs"),
    function("ceil"),
    function("erf"),
    function("exp"),
    function("floor"),
    function("log"),
    function("negf"),
    function("reciprocal"),
    function("round"),
    function("rsqrt"),
    function("sqrt"),
    function("square"),
    function("tanh"),
    function("add"),
    function("sub"),
    function("mul"),
    function("div"),
    function("div_unsigned"),
    function("powf"),
    function("select"),
    named("dot", "k", "k | k | ", MultiplyAdd),
    named("matvec", "mk", "m,k | k | m", MultiplyAdd),
    named("vecmat", "nk", "k | k,n | n", MultiplyAdd),
    named("matmul", "mnk", "m,k | k,n | m,n", MultiplyAdd),
    named("mmt4d", "MNKmnk", "M,K,m,k | N,K,n,k | M,N,m,n", MultiplyAdd),
    named("batch_matvec", "bmk", "b,m,k | b,k | b,m", MultiplyAdd),
    named("batch_vecmat", "bnk", "b,k | b,k,n | b,n", MultiplyAdd),
    named("batch_matmul", "bmnk", "b,m,k | b,k,n | b,m,n", MultiplyAdd),
    named("batch_mmt4d", "bMNKmnk", "b,M,K,m,k | b,N,K,n,k | b,M,N,m,n", MultiplyAdd),
    named("batch_reduce_matmul", "bmnk", "b,m,k | b,k,n | m,n", MultiplyAdd),
    named("quantized_matmul", "mnk", "m,k | k,n | | | m,n", Quantized),
    named("quantized_batch_matmul", "bmnk", "b,m,k | b,k,n | | | b,m,n", Quantized),
    named("conv_1d", "wx", "w+x | x | w", MultiplyAdd),
    named("conv_2d", "hwyx", "h+y,w+x | y,x | h,w", MultiplyAdd),
    named("conv_3d", "dhwzyx", "d+z,h+y,w+x | z,y,x | d,h,w", MultiplyAdd),
    named("conv_1d_ncw_fcw", "nfwcx", "n,c,w+x | f,c,x | n,f,w", MultiplyAdd),
    named("conv_1d_nwc_wcf", "nwfxc", "n,w+x,c | x,c,f | n,w,f", MultiplyAdd),
    named("conv_2d_nchw_fchw", "nfhwcyx", "n,c,h+y,w+x | f,c,y,x | n,f,h,w", MultiplyAdd),
    named("conv_2d_nchw_fchw_q", "nfhwcyx", "n,c,h+y,w+x | f,c,y,x | | | n,f,h,w", Quantized),
    named("conv_2d_ngchw_fgchw", "ngfhwcyx", "n,g,c,h+y,w+x | f,g,c,y,x | n,g,f,h,w", MultiplyAdd),
    named("conv_2d_ngchw_gfchw", "ngfhwcyx", "n,g,c,h+y,w+x | g,f,c,y,x | n,g,f,h,w", MultiplyAdd),
    named(
        "conv_2d_ngchw_gfchw_q",
        "ngfhwcyx",
        "n,g,c,h+y,w+x | g,f,c,y,x | | | n,g,f,h,w",
        Quantized,
    ),
    named("conv_2d_nhwc_fhwc", "nhwfyxc", "n,h+y,w+x,c | f,y,x,c | n,h,w,f", MultiplyAdd),
    named("conv_2d_nhwc_fhwc_q", "nhwfyxc", "n,h+y,w+x,c | f,y,x,c | | | n,h,w,f", Quantized),
    named("conv_2d_nhwc_hwcf", "nhwfyxc", "n,h+y,w+x,c | y,x,c,f | n,h,w,f", MultiplyAdd),
    named("conv_2d_nhwc_hwcf_q", "nhwfyxc", "n,h+y,w+x,c | y,x,c,f | | | n,h,w,f", Quantized),
    named("conv_2d_nhwgc_gfhwc", "nhwgfyxc", "n,h+y,w+x,g,c | g,f,y,x,c | n,h,w,g,f", MultiplyAdd),
    named(
        "conv_2d_nhwgc_gfhwc_q",
        "nhwgfyxc",
        "n,h+y,w+x,g,c | g,f,y,x,c | | | n,h,w,g,f",
        Quantized,
    ),
    named(
        "conv_3d_ncdhw_fcdhw",
        "nfdhwczyx",
        "n,c,d+z,h+y,w+x | f,c,z,y,x | n,f,d,h,w",
        MultiplyAdd,
    ),
    named(
        "conv_3d_ndhwc_dhwcf",
        "ndhwfzyxc",
        "n,d+z,h+y,w+x,c | z,y,x,c,f | n,d,h,w,f",
        MultiplyAdd,
    ),
    named(
        "conv_3d_ndhwc_dhwcf_q",
        "ndhwfzyxc",
        "n,d+z,h+y,w+x,c | z,y,x,c,f | | | n,d,h,w,f",
        Quantized,
    ),
    named("depthwise_conv_1d_ncw_cw", "nwcx", "n,c,w+x | c,x | n,c,w", MultiplyAdd),
    named("depthwise_conv_1d_nwc_wc", "nwcx", "n,w+x,c | x,c | n,w,c", MultiplyAdd),
    named("depthwise_conv_1d_nwc_wcm", "nwcmx", "n,w+x,c | x,c,m | n,w,c,m", MultiplyAdd),
    named("depthwise_conv_2d_nchw_chw", "nhwcyx", "n,c,h+y,w+x | c,y,x | n,c,h,w", MultiplyAdd),
    named("depthwise_conv_2d_nhwc_hwc", "nhwcyx", "n,h+y,w+x,c | y,x,c | n,h,w,c", MultiplyAdd),
    named("depthwise_conv_2d_nhwc_hwc_q", "nhwcyx", "n,h+y,w+x,c | y,x,c | | | n,h,w,c", Quantized),
    named(
        "depthwise_conv_2d_nhwc_hwcm",
        "nhwcmyx",
        "n,h+y,w+x,c | y,x,c,m | n,h,w,c,m",
        MultiplyAdd,
    ),
    named(
        "depthwise_conv_2d_nhwc_hwcm_q",
        "nhwcmyx",
        "n,h+y,w+x,c | y,x,c,m | | | n,h,w,c,m",
        Quantized,
    ),
    named(
        "depthwise_conv_3d_ncdhw_cdhw",
        "ndhwzyxc",
        "n,c,d+z,h+y,w+x | c,z,y,x | n,c,d,h,w",
        MultiplyAdd,
    ),
    named(
        "depthwise_conv_3d_ndhwc_dhwc",
        "ndhwzyxc",
        "n,d+z,h+y,w+x,c | z,y,x,c | n,d,h,w,c",
        MultiplyAdd,
    ),
    named(
        "depthwise_conv_3d_ndhwc_dhwcm",
        "ndhwmzyxc",
        "n,d+z,h+y,w+x,c | z,y,x,c,m | n,d,h,w,c,m",
        MultiplyAdd,
    ),
    named("pooling_ncw_max", "ncwx", "n,c,w+x | x | n,c,w", Pool("max_signed")),
    named("pooling_ncw_sum", "ncwx", "n,c,w+x | x | n,c,w", Pool("add")),
    named("pooling_nwc_max", "nwcx", "n,w+x,c | x | n,w,c", Pool("max_signed")),
    named("pooling_nwc_max_unsigned", "nwcx", "n,w+x,c | x | n,w,c", Pool("max_unsigned")),
    named("pooling_nwc_min", "nwcx", "n,w+x,c | x | n,w,c", Pool("min_signed")),
    named("pooling_nwc_min_unsigned", "nwcx", "n,w+x,c | x | n,w,c", Pool("min_unsigned")),
    named("pooling_nwc_sum", "nwcx", "n,w+x,c | x | n,w,c", Pool("add")),
    named("pooling_nchw_max", "nchwyx", "n,c,h+y,w+x | y,x | n,c,h,w", Pool("max_signed")),
    named("pooling_nchw_sum", "nchwyx", "n,c,h+y,w+x | y,x | n,c,h,w", Pool("add")),
    named("pooling_nhwc_max", "nhwcyx", "n,h+y,w+x,c | y,x | n,h,w,c", Pool("max_signed")),
    named(
        "pooling_nhwc_max_unsigned",
        "nhwcyx",
        "n,h+y,w+x,c | y,x | n,h,w,c",
        Pool("max_unsigned"),
    ),
    named("pooling_nhwc_min", "nhwcyx", "n,h+y,w+x,c | y,x | n,h,w,c", Pool("min_signed")),
    named(
        "pooling_nhwc_min_unsigned",
        "nhwcyx",
        "n,h+y,w+x,c | y,x | n,h,w,c",
        Pool("min_unsigned"),
    ),
    named("pooling_nhwc_sum", "nhwcyx", "n,h+y,w+x,c | y,x | n,h,w,c", Pool("add")),
    named(
        "pooling_ndhwc_max",
        "ndhwczyx",
        "n,d+z,h+y,w+x,c | z,y,x | n,d,h,w,c",
        Pool("max_signed"),
    ),
    named(
        "pooling_ndhwc_min",
        "ndhwczyx",
        "n,d+z,h+y,w+x,c | z,y,x | n,d,h,w,c",
        Pool("min_signed"),
    ),
    named("pooling_ndhwc_sum", "ndhwczyx", "n,d+z,h+y,w+x,c | z,y,x | n,d,h,w,c", Pool("add")),
];

impl Named {
    pub(super) fn is_pointwise(&self) -> bool {
        self.loops.is_empty()
    }

    /// The indexing maps that the op has unless it names others. It must not be pointwise.
    pub(super) fn maps(&self, attrs: &Attrs) -> Vec<AffineMap> {
        let dim = |letter: &str| AffineExpr::dim(self.loops.find(letter).unwrap_or(0) as u32);
        let step = |name: &str, index: usize| {
            let steps =
                attrs.get(name).and_then(Attr::as_dense).filter(|steps| index < steps.len());
            steps.and_then(|steps| steps.get(index)?.as_i64()).unwrap_or(1)
        };
        let dims = self.loops.len() as u32;
        let map = |operand: &str| {
            let mut windows = 0;
            let subscript = |text: &str| {
                let Some((position, offset)) = text.split_once('+') else { return dim(text) };
                windows += 1;
                let sum = dim(position) * step("strides", windows - 1)
                    + dim(offset) * step("dilations", windows - 1);
                sum.simplified(dims, 0)
            };
            AffineMap::new(dims, 0, operand.trim().split_terminator(',').map(subscript).collect())
        };
        self.subscripts.split('|').map(map).collect()
    }

    /// For each loop, whether the output leaves it out.
    pub(super) fn reductions(&self) -> Vec<bool> {
        let output = self.subscripts.rsplit('|').next().unwrap_or_default();
        self.loops.chars().map(|letter| !output.contains(letter)).collect()
    }
}
