//! Which pipeline runs on a document, and who runs it.

use std::path::Path;
use std::sync::Arc;

use analysis::Document;
use ir::pass::Pipeline;
use ir::{Cancel, Diagnostic, Inputs, Span};

use crate::Project;
use crate::lit::script::{self, Invocation, RunLine};
use crate::lit::{Substitutions, guard};
use crate::passes::{OptFlags, Passes, Step, split_flag};
use crate::programs::{Program, Runner, Unavailable, counterpart};
use crate::tool::Tool;

/// The flags of a `RUN:` line that bear on how a function is read and verified.
const KEPT_SWITCHES: [&str; 4] =
    ["allow-unregistered-dialect", "irdl-file", "verify-each", "no-implicit-module"];

/// Where a pipeline was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Request,
    RunLine,
    Config,
    Setting,
    Automatic,
}

impl Origin {
    /// As the protocol spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Origin::Request => "request",
            Origin::RunLine => "run-line",
            Origin::Config => "config",
            Origin::Setting => "setting",
            Origin::Automatic => "automatic",
        }
    }
}

/// What the built-in passes are to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Native<'a> {
    Automatic,
    Pipeline(&'a str),
    /// A tool runs the pipeline, or it cannot run.
    None,
}

/// The choice of pipeline and runner for one text.
#[derive(Clone)]
pub struct Plan {
    /// Empty if the pipeline is automatic.
    pub text: String,
    pub origin: Origin,
    /// What is missing, if the pipeline or the user's tool cannot run.
    pub note: Option<String>,
    pub(crate) project: Project,
    pub(crate) passes: Passes,
    pub(crate) tool: Option<Tool>,
    /// Whether the pipeline can run.
    pub(crate) is_runnable: bool,
    /// The mistake behind `note`, unless it is only that something is not set or not trusted.
    pub(crate) mistake: Option<String>,
    pub(crate) run_lines: Arc<[RunLine]>,
    /// The `RUN:` line that names the pipeline or the tool.
    pub(crate) span: Span,
}

/// What the first `RUN:` line with an `opt`-like program says.
struct FromRunLine<'a> {
    span: Span,
    invocation: &'a Invocation,
    flags: Result<OptFlags, String>,
}

impl Project {
    /// The first pipeline that is given: `requested`, that of the first `RUN:` line, that of the
    /// settings file, or the user's.
    pub fn plan(&self, text: &str, requested: Option<&str>) -> Plan {
        let run_lines: Arc<[RunLine]> = script::run_lines(text).into();
        let run_line = run_lines.iter().find_map(|line| self.read_run_line(line));
        let from_run_line =
            run_line.as_ref().map(|line| line.flags.clone().map(|flags| flags.passes));
        let is_test = run_line.is_some();
        let given = |origin, text: Option<&str>| {
            Some((origin, Passes::parse(text.filter(|text| !text.trim().is_empty())?)))
        };
        let (origin, passes) = (requested.map(|text| (Origin::Request, Passes::parse(text))))
            .or(from_run_line
                .filter(|passes| !passes.as_ref().is_ok_and(|p| p.steps.is_empty()))
                .map(|p| (Origin::RunLine, p)))
            .or_else(|| {
                given(
                    Origin::Config,
                    self.file.pipeline.as_ref().map(|text| text.get_ref().as_str()),
                )
            })
            .or_else(|| given(Origin::Setting, Some(&self.user.pipeline)))
            .unwrap_or((Origin::Automatic, Ok(Passes::default())));
        let mut plan = Plan {
            text: passes.as_ref().map(Passes::text).unwrap_or_default(),
            origin,
            note: None,
            project: self.clone(),
            passes: passes.clone().unwrap_or_default(),
            tool: None,
            is_runnable: false,
            mistake: None,
            span: run_line.as_ref().map_or(Span::default(), |line| line.span),
            run_lines: run_lines.clone(),
        };
        let lack = || Pipeline::parse(&plan.text, self.registry()).err();
        let runner = match (passes, &run_line) {
            (Err(reason), _) if origin == Origin::RunLine => Err(Unavailable::Unset(reason)),
            (Err(reason), _) => Err(Unavailable::Broken(reason)),
            (_, Some(line)) => {
                self.runner(&line.invocation.program, |_| lack().map(|error| error.message))
            }
            (_, None) => match (self.default_tool(), lack()) {
                (Some(Err(Unavailable::Unset(reason))), None) => {
                    plan.note = Some(reason);
                    Ok(Runner::BuiltIn("opt"))
                }
                (Some(tool), _) => tool.map(Runner::Program),
                (None, Some(error)) => Err(Unavailable::Broken(error.message)),
                (None, None) => Ok(Runner::BuiltIn("opt")),
            },
        };
        let tool = runner.and_then(|runner| match runner {
            Runner::Program(program) => {
                self.tool(program, run_line.as_ref(), &plan).map(Some).map_err(Unavailable::Unset)
            }
            Runner::BuiltIn(_) => Ok(None),
        });
        match tool {
            Ok(tool) => (plan.tool, plan.is_runnable) = (tool, true),
            Err(Unavailable::Unset(reason)) if !(is_test && origin == Origin::Request) => {
                plan.note = Some(reason)
            }
            Err(Unavailable::Unset(reason) | Unavailable::Broken(reason)) => {
                (plan.note, plan.mistake) = (Some(reason.clone()), Some(reason));
            }
        }
        plan
    }

    fn read_run_line<'a>(&self, line: &'a RunLine) -> Option<FromRunLine<'a>> {
        let is_opt = |invocation: &&Invocation| counterpart(&invocation.program) == Some("opt");
        let mut stages = line
            .pipelines
            .as_ref()
            .ok()?
            .iter()
            .find(|stages| stages.first().is_some_and(|first| is_opt(&first)))?
            .iter();
        let invocation = stages.next()?;
        let mut flags = OptFlags::read(&invocation.arguments);
        // `opt --a %s | opt --b` is the pipeline `a,b`.
        for later in stages.take_while(|later| later.program == invocation.program) {
            if let (Ok(flags), Ok(more)) = (&mut flags, OptFlags::read(&later.arguments)) {
                flags.passes.append(more.passes);
            }
        }
        let substitutions = self.substitutions();
        for step in flags.iter_mut().flat_map(|flags| &mut flags.passes.steps) {
            step.options = substitutions.apply(&step.options).0;
        }
        Some(FromRunLine { span: line.span, invocation, flags })
    }

    /// A tool starts in a temporary folder of its own.
    fn substitutions(&self) -> Substitutions<'_> {
        Substitutions { project: self, file: Path::new("-"), temporary: Path::new(".") }
    }

    fn tool(
        &self,
        program: Program,
        run_line: Option<&FromRunLine>,
        plan: &Plan,
    ) -> Result<Tool, String> {
        let mut switches = vec!["--allow-unregistered-dialect".to_string()];
        if let Some(line) = run_line {
            let stages = plan
                .run_lines
                .iter()
                .filter(|other| other.span == line.span)
                .flat_map(RunLine::invocations);
            let refusal = stages
                .filter(|stage| stage.program == line.invocation.program)
                .find_map(|stage| guard::refusal(&stage.arguments));
            // A name in a textual pipeline may be passed on as a flag of its own.
            let named = |step: &Step| guard::refusal(&[format!("--{}", step.name)]);
            let refusal = refusal.or_else(|| plan.passes.steps.iter().find_map(named));
            refusal.filter(|_| plan.origin != Origin::Request).map_or(Ok(()), Err)?;
            let is_kept = |switch: &&String| {
                split_flag(switch).is_some_and(|(name, _)| KEPT_SWITCHES.contains(&name))
            };
            let kept = line.flags.iter().flat_map(|flags| &flags.switches).filter(is_kept);
            switches = kept.map(|switch| self.substitutions().apply(switch).0).collect();
        }
        // With `--tool` alone the user has chosen the program, but the workspace still gives its flags.
        if plan.origin == Origin::Config && !self.user.trusted {
            guard::refusal(&plan.passes.flags()).map_or(Ok(()), Err)?;
        }
        let (limits, cache) = (self.file.limits, self.runs.clone());
        Ok(Tool {
            program,
            switches,
            limits,
            prints_anything: plan.origin == Origin::RunLine,
            symbolizes: true,
            cache,
        })
    }
}

impl Plan {
    /// "built-in", or the name of the program that runs the passes.
    pub fn runner(&self) -> String {
        self.pipeline_tool().map_or("built-in".into(), |tool| tool.program.name())
    }

    /// Whether a program of the user's verifies the functions.
    pub fn has_tool(&self) -> bool {
        self.tool.is_some()
    }

    /// The tool, if it runs the pipeline. Beside the automatic pipeline it only verifies.
    pub(crate) fn pipeline_tool(&self) -> Option<&Tool> {
        self.tool.as_ref().filter(|_| self.origin != Origin::Automatic)
    }

    pub(crate) fn require_runnable(&self) -> Result<(), String> {
        let is_ready = self.is_runnable || self.origin == Origin::Automatic;
        if is_ready { Ok(()) } else { Err(self.note.clone().unwrap_or_default()) }
    }

    pub fn native(&self) -> Native<'_> {
        match self.origin {
            Origin::Automatic => Native::Automatic,
            _ if self.is_runnable && self.tool.is_none() => Native::Pipeline(&self.text),
            _ => Native::None,
        }
    }

    /// Gives a document its dialects and inputs, and the pipeline that the built-in passes are to run.
    pub fn configure(&self, document: &mut Document) {
        document.set_registry(self.project.registry().clone());
        document.set_inputs(Inputs::clone(self.project.inputs()));
        document.set_pipeline(self.native_pipeline());
    }

    /// The passes that the built-in runner is to run; `None` for the automatic ones.
    pub fn native_pipeline(&self) -> Option<Pipeline> {
        match self.native() {
            Native::Automatic => None,
            Native::Pipeline(text) => {
                Some(Pipeline::parse(text, self.project.registry()).unwrap_or_default())
            }
            Native::None => Some(Pipeline::default()),
        }
    }

    /// A text that is configured, parsed and verified.
    pub fn document(&self, text: &str, cancel: &Cancel) -> Document {
        let mut document = Document::new(text, self.project.registry().clone());
        self.configure(&mut document);
        document.refresh(cancel);
        document
    }

    /// What is wrong with the pipeline or the program that was set, if anything.
    pub fn mistake(&self) -> Option<&str> {
        self.mistake.as_deref()
    }

    /// `note` as a quiet diagnostic, for a front end with no status bar.
    pub fn notice(&self) -> Option<Diagnostic> {
        let note = self.note.as_ref().filter(|_| self.mistake.is_none())?;
        let message = if self.is_runnable {
            note.clone()
        } else {
            format!("the pipeline did not run: {note}")
        };
        Some(*Diagnostic::new(ir::Severity::Hint, self.span, message))
    }

    /// An error about the pipeline or the tool as a whole.
    pub(crate) fn general_error(&self, message: &str) -> Diagnostic {
        *Diagnostic::error(self.span, message)
    }
}
