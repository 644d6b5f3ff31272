//! A function's stages, its pipeline and its graph.

use crate::job::{Job, Reply};
use crate::open::Language;
use crate::types::{Position, TextDocumentIdentifier};
use analysis::ide::{self, Staged};
use analysis::{PreviewStage, UnitRef};
use ir::{Registry, Span};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tools::Plan;

const NO_FUNCTION: &str = "There is no function at the cursor.";

/// The parameters of our own requests; each reads the ones that it needs.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct At {
    pub text_document: TextDocumentIdentifier,
    #[serde(default)]
    pub position: Position,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    /// An advisor's action, to preview in place of a pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<String>>,
}

impl At {
    pub fn new(job: &Job, position: Position) -> At {
        let text_document = TextDocumentIdentifier::new(job.open.uri.clone());
        At { text_document, position, pipeline: None, action: None, arguments: None }
    }
}

#[derive(Deserialize)]
pub(crate) struct GraphParams {
    text: String,
}

pub(super) struct Preview {
    pub staged: Staged,
    pub pipeline: Value,
    pub stopped: Option<String>,
}

fn describe(plan: &Plan) -> Value {
    let mut described =
        json!({"text": plan.text, "origin": plan.origin.as_str(), "runner": plan.runner()});
    if let Some(note) = &plan.note {
        described["note"] = json!(note);
    }
    described
}

fn fixed_pipeline(staged: &Staged, origin: &str) -> Value {
    let passes: Vec<&str> = staged.stages.iter().skip(1).map(|stage| stage.pass.as_str()).collect();
    json!({"text": passes.join(","), "origin": origin, "runner": if origin == "log" { "log" } else { "built-in" }})
}

/// The unit with ops at `offset`, or else the next one in its chunk.
pub(super) fn unit_near(job: &Job, offset: usize) -> Reply<UnitRef<'_>> {
    let chunk = job.document().unit_at(offset).map(UnitRef::chunk);
    let mut units =
        job.document().units_from(offset).take_while(|unit| Some(unit.chunk()) == chunk);
    units.find(|&unit| has_ops(unit)).ok_or(NO_FUNCTION.into())
}

pub(super) fn has_ops(unit: UnitRef<'_>) -> bool {
    matches!(unit.kind(), analysis::UnitKind::Op | analysis::UnitKind::Merged)
        && unit.body().top_level().next().is_some()
}

fn staged(unit: UnitRef<'_>, stages: Vec<PreviewStage>) -> Staged {
    let name = match unit.symbols() {
        [only] => format!("@{}", only.name),
        _ => "module".into(),
    };
    Staged { name, span: Span::new(0, unit.text().trim_end().len()).shifted(unit.start), stages }
}

pub(super) fn compute(job: &Job, at: &At) -> Reply<Preview> {
    let (open, offset) = (&job.open, job.offset(at.position));
    let _progress = job.server.begin_progress("Preparing the preview", &job.cancel);
    if let (Language::Imported { translation, .. }, Some(import)) = (&open.language, open.import())
    {
        if let Some(error) = import.diagnostics.iter().find(|it| it.is_error()) {
            return Err(format!(
                "Line {}: {}",
                open.range(error.span).start.line + 1,
                error.message
            )
            .into());
        }
        let staged = ide::import_preview(&open.text(), &import.body, translation.name, offset)
            .ok_or(NO_FUNCTION)?;
        return Ok(Preview { pipeline: fixed_pipeline(&staged, "import"), staged, stopped: None });
    }
    if let Some(title) = &at.action {
        let unit = unit_near(job, offset)?;
        let stages =
            ide::edit_stages(unit, title, super::actions::advised_edits(job, unit, title)?);
        let staged = staged(unit, stages);
        return Ok(Preview { pipeline: fixed_pipeline(&staged, "request"), staged, stopped: None });
    }
    if at.pipeline.is_none() && ide::is_log(job.document()) {
        let staged = ide::log_preview(&open.text(), offset).ok_or(NO_FUNCTION)?;
        return Ok(Preview { pipeline: fixed_pipeline(&staged, "log"), staged, stopped: None });
    }
    let plan = open.plan(at.pipeline.as_deref());
    if let Some(mistake) = plan.mistake() {
        return Err(mistake.into());
    }
    let unit = unit_near(job, offset)?;
    let text = if plan.has_tool() { open.text() } else { String::new() };
    if let Some(found) =
        plan.tool_preview(&text, offset.max(unit.start), &job.cancel).transpose()?
    {
        let stage = |stage: tools::ToolStage| {
            let tools::ToolStage { pass, text, lines, changed, ops } = stage;
            PreviewStage {
                pass,
                text,
                sources: lines,
                changed,
                op_count: ops,
                time: Default::default(),
            }
        };
        let staged = Staged {
            name: found.name,
            span: found.span,
            stages: found.stages.into_iter().map(stage).collect(),
        };
        return Ok(Preview { staged, pipeline: describe(&plan), stopped: found.stopped });
    }
    let found = match plan.native_pipeline() {
        None if job.document().pipeline().is_some() => {
            // The line that named a pipeline has only just gone.
            let mut current = open.clone();
            current.follow_plan(&plan);
            current.document.unit_at(unit.start).ok_or(NO_FUNCTION)?.preview(None, &job.cancel)
        }
        pipeline => unit.preview(pipeline.as_ref(), &job.cancel),
    };
    let stopped = found.stopped.map(|it| {
        it.pass.map_or(it.reason.clone(), |pass| format!("Stopped at {pass}: {}", it.reason))
    });
    Ok(Preview { staged: staged(unit, found.stages), pipeline: describe(&plan), stopped })
}

pub(crate) fn preview(job: &Job, at: At) -> Reply<Value> {
    let Preview { staged, pipeline, stopped } = compute(job, &at)?;
    let mut ranges = ir::FxHashMap::default();
    let mut range_of =
        |span: Span| ranges.entry(span).or_insert_with(|| json!(job.open.range(span))).clone();
    let stage = |stage: PreviewStage| {
        let lines = stage
            .sources
            .into_iter()
            .map(|source| source.map_or(Value::Null, &mut range_of))
            .collect();
        let mut described = json!({"pass": stage.pass, "text": stage.text, "changed": stage.changed, "ops": stage.op_count});
        described["lines"] = Value::Array(lines);
        if !stage.time.is_zero() {
            described["milliseconds"] = json!(stage.time.as_secs_f64() * 1000.0);
        }
        described
    };
    let mut preview = json!({"version": job.open.version, "name": staged.name, "range": job.open.range(staged.span), "pipeline": pipeline});
    preview["stages"] = staged.stages.into_iter().map(stage).collect();
    if let Some(reason) = stopped {
        preview["stopped"] = json!(reason);
    }
    Ok(preview)
}

pub(crate) fn pipeline(job: &Job, at: At) -> Reply<Value> {
    job.server.look_at(&job.open, job.offset(at.position));
    if ide::is_log(job.document()) {
        return Ok(json!({"text": "dumps", "origin": "log", "runner": "log"}));
    }
    let plan = job.open.plan(None);
    let mut described = describe(&plan);
    // Which passes are automatic shows only as they run.
    if plan.origin == tools::Origin::Automatic
        && job.document().pipeline().is_none()
        && let Ok(unit) = unit_near(job, job.offset(at.position))
        && unit.text().len() <= super::actions::MAX_TRIED_BYTES
    {
        let mut passes = Vec::new();
        unit.observe(None, &job.cancel, &mut |moment| {
            passes.extend(moment.step.map(|step| step.pass.name))
        });
        described["text"] = json!(passes.join(","));
    }
    Ok(described)
}

pub(crate) fn passes(registry: &Registry) -> Value {
    let mut passes: Vec<_> = registry.passes().collect();
    passes.sort_by_key(|pass| pass.name);
    passes.into_iter().map(|pass| json!({"name": pass.name, "summary": pass.summary})).collect()
}

pub(crate) fn graph(params: &GraphParams) -> Value {
    let ide::Graph { blocks, edges } = ide::graph(&params.text);
    let block =
        |it: ide::GraphBlock| json!({"label": it.label, "line": it.line, "endLine": it.end_line});
    let edge = |it: ide::Edge| json!({"from": it.from, "to": it.to, "kind": if it.enters_region { "region" } else { "branch" }});
    json!({"blocks": blocks.into_iter().map(block).collect::<Value>(), "edges": edges.into_iter().map(edge).collect::<Value>()})
}
