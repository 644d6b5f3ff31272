//! Turns what passes make of a unit into edits of its text.

use super::preview::{Lowered, Moment};
use super::run::Stopped;
use crate::UnitRef;
use ir::advice::Edits;
use ir::parse::{Alias, Lexer};
use ir::pass::Pipeline;
use ir::print::{PrintOptions, print_ops};
use ir::{Attr, Body, Cancel, Name, OpId, Span};
use std::collections::BTreeMap;

impl UnitRef<'_> {
    /// The edits that replace the unit's ops with what `pipeline`, or else the document's, makes of
    /// them. Names and comments stay, and aliases are added as needed. No edits means no change.
    pub fn apply(self, pipeline: Option<&Pipeline>, cancel: &Cancel) -> Result<Edits, Stopped> {
        let (last, stopped) = self.lowered(pipeline, cancel);
        let is_automatic = pipeline.or(self.document.pipeline()).is_none();
        if let Some(stopped) =
            stopped.filter(|_| !is_automatic || last.is_none() || cancel.is_cancelled())
        {
            return Err(stopped);
        }
        let Some(Lowered { body, ops, start, .. }) = last else { return Ok(Edits::new()) };
        let options = self.print_options();
        let before = print_ops(self.body(), &self.body().top_level().collect::<Vec<_>>(), &options);
        if print_ops(&body, &ops, &options).text == before.text {
            return Ok(Edits::new());
        }
        Ok(self.replacement(&body, &ops, start, options))
    }

    /// Options that print the unit's ops as they would be written in its place.
    pub fn print_options(self) -> PrintOptions {
        let was_read = |name: &Name| {
            [false, true]
                .iter()
                .any(|&later| self.syntax().alias_reads.contains_key(&(name.clone(), later)))
        };
        let is_map = |alias: &Alias| matches!(alias, Alias::Attr(it) if it.as_affine_map().is_some() || it.as_integer_set().is_some());
        let outer = self
            .chunk_aliases()
            .filter(|&(name, alias, is_above)| was_read(name) || (is_above && is_map(alias)));
        let first_op = self.ops_span().start;
        let own = self
            .aliases()
            .iter()
            .filter(|it| it.extent.start < first_op)
            .map(|it| (&it.name, &it.value));
        let mut known: Vec<(bool, Name, Attr)> = Vec::new();
        for (name, alias) in outer.map(|(name, alias, _)| (name, alias)).chain(own) {
            let value = match alias {
                Alias::Attr(attr) => attr.clone(),
                Alias::Type(ty) => Attr::of_type(ty.clone()),
                Alias::Broken => continue,
            };
            known.push((!was_read(name), name[1..].into(), value));
        }
        known.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let taken = self
            .chunk_aliases()
            .map(|(name, ..)| name)
            .chain(self.aliases().iter().map(|it| &it.name));
        PrintOptions {
            keep_names: true,
            trace: true,
            debug_info: self
                .body()
                .find_op(self.body().root(), |op| op.origin().location.is_some())
                .is_some(),
            known_aliases: known.into_iter().map(|(_, name, value)| (name, value)).collect(),
            taken_aliases: taken.map(|name| name[1..].into()).collect(),
            ..PrintOptions::default()
        }
    }

    /// From the unit's first op to its last, counted from the unit's start.
    fn ops_span(self) -> Span {
        let extents =
            self.body().top_level().filter_map(|op| self.names().extents.get(op).copied());
        extents.reduce(Span::to).unwrap_or_default()
    }

    /// The edits that put `ops` of `body`, whose spans count from `start`, in place of the unit's ops.
    pub fn replacement(
        self,
        body: &Body,
        ops: &[OpId],
        start: usize,
        options: PrintOptions,
    ) -> Edits {
        let (text, span) = (self.text(), self.ops_span());
        let newline = self.newline();
        let line = text[..span.start as usize]
            .rsplit(['\n', '\r'])
            .next()
            .unwrap_or("")
            .trim_start_matches('\u{feff}');
        let indent = &line[..line.len() - line.trim_start().len()];
        let printed = print_ops(body, ops, &options);
        let moment = Moment::of(body, ops, start);
        let first_line = printed.text[..printed.ops.start].lines().count();
        let lines: Vec<&str> = printed.text[printed.ops.clone()].lines().collect();
        let mut comments = self.comments_by_line(
            span,
            &moment.sources(&printed)[first_line..first_line + lines.len()],
        );
        let mut written: Vec<String> = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            let margin = &line[..line.len() - line.trim_start().len()];
            written.extend(
                comments
                    .remove(&row)
                    .into_iter()
                    .flatten()
                    .map(|comment| format!("{margin}{comment}")),
            );
            written.push((*line).to_owned());
        }
        written
            .extend(comments.into_values().flatten().map(|comment| format!("{comment}{newline}")));
        let mut new_ops = written.join(&format!("{newline}{indent}"));
        // Aliases that the unit defines between its ops move above them.
        let inner = self
            .aliases()
            .iter()
            .filter(|it| span.touches(it.extent.start))
            .map(|it| &text[it.extent.range()]);
        let around = [&printed.text[..printed.ops.start], &printed.text[printed.ops.end..]];
        let new_aliases = around
            .into_iter()
            .flat_map(str::lines)
            .filter(|line| line.starts_with(['#', '!']) && line.contains(" = "));
        let definitions: String =
            inner.chain(new_aliases).flat_map(|line| [line, newline]).collect();
        let outermost = std::iter::successors(self.parent(), |unit| unit.parent()).last();
        let mut edits = Edits::new();
        match outermost.map(|module| {
            module.start + module.text().len() - module.text().trim_start_matches('\u{feff}').len()
        }) {
            Some(at) if !definitions.is_empty() => edits.push((Span::new(at, at), definitions)),
            _ => new_ops.insert_str(0, &definitions),
        }
        edits.push((span.shifted(self.start), new_ops));
        edits
    }

    /// Each comment inside `span` goes above the first line made from the next op that survives.
    fn comments_by_line(
        self,
        span: Span,
        sources: &[Option<Span>],
    ) -> BTreeMap<usize, Vec<String>> {
        let mut first_rows: BTreeMap<usize, usize> = BTreeMap::new();
        for (row, source) in
            sources.iter().enumerate().filter_map(|(row, source)| Some((row, (*source)?)))
        {
            first_rows.entry(source.start as usize).or_insert(row);
        }
        let text = self.text();
        let (mut comments, mut previous_end) =
            (BTreeMap::<usize, Vec<String>>::new(), span.start as usize);
        for token in
            Lexer::starting_at(text, previous_end).take_while(|token| token.span.start < span.end)
        {
            let gap = &text[previous_end..token.span.start as usize];
            for (row, line) in gap.lines().enumerate().filter(|(_, line)| line.contains("//")) {
                let is_printed = ["// pred: ", "// no predecessors"]
                    .iter()
                    .any(|it| line.trim().starts_with(it))
                    || line.contains(" preds: ^");
                let anchor = if row == 0 {
                    text[..previous_end].rfind('\n').map_or(0, |at| at + 1)
                } else {
                    previous_end
                };
                let target = first_rows.range(self.start + anchor..).next().map(|(_, &row)| row);
                if !is_printed {
                    comments
                        .entry(target.unwrap_or(sources.len().saturating_sub(1)))
                        .or_default()
                        .push(line.trim().to_owned());
                }
            }
            previous_end = token.span.end as usize;
        }
        comments
    }
}
