//! What comes back: the answer, how far it settles the question, and what is said beside it.

use std::sync::Arc;

use grundy_lang::{Kind, Type};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::play::{Match, RatedMoves};
use crate::{
    Analysis, Budget, Certificate, Check, Count, Entry, Error, ErrorKind, Game, Grace, Graph,
    Message, Patterns, Period, Position, Program, Proof, Quotient, Result, Solution, Status,
    Summary, Table, Verdict,
};

/// What the user must be told beside an answer.
#[derive(Clone, Debug)]
pub enum Notice {
    /// A doubt about the rules, with its place.
    Warning(Error),
    /// How an input that could be read in two ways was read, or what the answer rests on.
    Remark(Message),
}

impl Notice {
    /// What there is to say of a game when it is opened.
    pub fn about(game: &Game) -> Vec<Self> {
        let warnings = game.warnings().iter().cloned().map(Self::Warning);
        let remarks = game.notices().iter().cloned().map(Self::Remark);
        warnings.chain(remarks).collect()
    }
}

/// How a question ended. Its number is the command's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// It is answered.
    Answered = 0,
    /// The answer is no: a claim is false, a certificate is rejected, or play need not end.
    Refuted = 1,
    /// The request is at fault.
    Invalid = 2,
    /// There is no whole answer within the limits.
    Unknown = 3,
}

impl From<&Error> for Conclusion {
    fn from(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Refuted => Self::Refuted,
            _ if error.is_limit() => Self::Unknown,
            _ => Self::Invalid,
        }
    }
}

/// The answer to a [`Question`](super::Question). It serialises as the command line's JSON.
pub enum Answer {
    /// The games that have a name.
    Catalogue(Vec<Entry>),
    /// What can be set in a game.
    Description(Description),
    /// A game in the rule language.
    Rules {
        /// Its file, name or code.
        name: String,
        /// The text.
        rules: String,
        /// The names of what a position gives.
        axes: Vec<String>,
    },
    /// A game, and all that the method finds out about it.
    Analysis(Arc<Game>, Box<Analysis>),
    /// Whether play always ends.
    Check(Check),
    /// A game, and its table.
    Table(Arc<Game>, Table),
    /// The statistics of a table.
    Summary(Summary),
    /// How many positions are lost.
    Count(Count),
    /// A sum, and who wins it.
    Solution(Vec<Position>, Solution),
    /// The coloured graph.
    Graph(Graph),
    /// Guessed formulas.
    Patterns(Box<Patterns>),
    /// What became of each claim.
    Proofs(Proofs),
    /// Whether a certificate proves its claim.
    Verdict(Verdict),
    /// A period, and its certificate if one was asked for. A failure to make that does not cost the period.
    Period(Box<Period>, Result<Option<Certificate>>),
    /// The misère quotient.
    Quotient(Quotient),
    /// A program. Its notes come as notices too, and the JSON leaves them to those.
    Program(Program),
    /// A match in which nobody has moved yet.
    Match(Match),
    /// The moves from a position.
    Moves(RatedMoves),
}

impl Answer {
    /// The limit or the fault that cut the work short. What the answer has holds nonetheless.
    pub fn stopped(&self) -> Option<&Error> {
        match self {
            Self::Analysis(_, analysis) => analysis.stopped.as_ref(),
            Self::Check(check) if check.finite.is_none() => check.error.as_ref(),
            Self::Table(_, table) => table.limit(),
            Self::Summary(summary) => summary.stopped.as_ref(),
            Self::Solution(_, solution) => solution.stopped.as_ref(),
            Self::Graph(graph) => graph.limit(),
            Self::Patterns(patterns) => patterns.stopped.as_ref(),
            Self::Proofs(proofs) => proofs.worst()?.stopped.as_ref(),
            Self::Period(period, _) => period.stopped.as_ref(),
            Self::Quotient(quotient) => quotient.stopped.as_ref(),
            _ => None,
        }
    }

    /// That error, if it left the question open. A search may well use up its time and still answer.
    pub fn failure(&self) -> Option<&Error> {
        match self {
            Self::Analysis(_, analysis) => match self.stopped() {
                Some(error) if error.kind() == ErrorKind::Interrupted => Some(error),
                _ => analysis.table.as_ref()?.printing.cut(),
            },
            Self::Patterns(_) | Self::Proofs(_) if self.finding() != Conclusion::Unknown => None,
            _ => self.stopped(),
        }
    }

    /// How the question ended.
    pub fn conclusion(&self) -> Conclusion {
        match self.failure() {
            Some(error) => error.into(),
            None => self.finding(),
        }
    }

    /// The conclusion by what was found, whatever stopped the work.
    fn finding(&self) -> Conclusion {
        match self {
            Self::Check(check) => match check.finite {
                Some(true) => Conclusion::Answered,
                Some(false) => Conclusion::Refuted,
                None => Conclusion::Unknown,
            },
            Self::Proofs(proofs) => match proofs.worst().map(|proof| proof.status) {
                Some(Status::Proved) => Conclusion::Answered,
                Some(Status::Refuted) => Conclusion::Refuted,
                _ => Conclusion::Unknown,
            },
            Self::Patterns(found) if found.p.is_none() && found.sg.is_none() => Conclusion::Unknown,
            Self::Period(period, _) if period.status != Status::Proved => Conclusion::Unknown,
            Self::Verdict(verdict) if !verdict.valid => Conclusion::Refuted,
            _ => Conclusion::Answered,
        }
    }

    /// Which engine did the work, and why.
    pub fn engine(&self) -> Option<&Message> {
        match self {
            Self::Analysis(_, analysis) => Some(&analysis.table.as_ref()?.engine),
            Self::Table(_, table) => Some(&table.engine),
            Self::Summary(summary) => Some(&summary.engine),
            Self::Solution(_, solution) => Some(&solution.engine),
            Self::Period(period, _) => Some(&period.engine),
            _ => None,
        }
    }

    /// The proof of a claim or of a period, for [`verify`](crate::verify), if something was proved.
    pub fn certificate(&self) -> Result<Option<&Certificate>> {
        match self {
            Self::Proofs(proofs) => Ok(proofs.0.iter().find_map(|each| each.certificate.as_ref())),
            Self::Period(_, Ok(certificate)) => Ok(certificate.as_ref()),
            Self::Period(_, Err(error)) => Err(error.clone()),
            _ => Ok(None),
        }
    }

    /// Makes the next output of a table or a graph end shortly after `budget` does.
    pub fn limit_printing(&mut self, budget: &Budget) {
        match self {
            Self::Table(_, table) => table.printing = Grace::new(budget),
            Self::Graph(graph) => graph.printing = Grace::new(budget),
            Self::Analysis(_, analysis) => {
                if let Some(table) = &mut analysis.table {
                    table.printing = Grace::new(budget);
                }
            }
            _ => {}
        }
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Catalogue(entries) => entries.serialize(serializer),
            Self::Description(description) => description.serialize(serializer),
            Self::Rules { name, rules, axes } => {
                let mut object = serializer.serialize_struct("Rules", 3)?;
                object.serialize_field("name", name)?;
                object.serialize_field("rules", rules)?;
                object.serialize_field("axes", axes)?;
                object.end()
            }
            Self::Analysis(_, analysis) => analysis.serialize(serializer),
            Self::Check(check) => check.serialize(serializer),
            Self::Table(_, table) => table.serialize(serializer),
            Self::Summary(summary) => summary.serialize(serializer),
            Self::Count(count) => count.serialize(serializer),
            Self::Solution(_, solution) => solution.serialize(serializer),
            Self::Graph(graph) => graph.serialize(serializer),
            Self::Patterns(patterns) => patterns.serialize(serializer),
            Self::Proofs(proofs) => proofs.serialize(serializer),
            Self::Verdict(verdict) => verdict.serialize(serializer),
            Self::Period(period, _) => period.serialize(serializer),
            Self::Quotient(quotient) => quotient.serialize(serializer),
            Self::Program(program) => {
                let mut object = serializer.serialize_struct("Program", 2)?;
                object.serialize_field("source", &program.source)?;
                object.serialize_field("basis", &program.basis)?;
                object.end()
            }
            Self::Match(record) => record.serialize(serializer),
            Self::Moves(moves) => moves.serialize(serializer),
        }
    }
}

/// What became of each claim, values first. It serialises as the worst, with all of them under `claims`.
#[derive(Clone, Debug)]
pub struct Proofs(pub Vec<Proof>);

impl Proofs {
    /// The first of the claims that fared worst.
    pub fn worst(&self) -> Option<&Proof> {
        self.0.iter().min_by_key(|proof| match proof.status {
            Status::Refuted => 0,
            Status::Unknown => 1,
            Status::Conjectured => 2,
            Status::Proved => 3,
        })
    }
}

impl Serialize for Proofs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'p> {
            #[serde(flatten)]
            worst: Option<&'p Proof>,
            claims: &'p [Proof],
        }
        let fields = Fields {
            worst: self.worst(),
            claims: &self.0,
        };
        fields.serialize(serializer)
    }
}

/// What can be set in a game, and what its positions hold.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The params that have one value.
    pub params: Vec<ParamDescription>,
    /// The axes. A graph has none, since its positions are names.
    pub axes: Vec<AxisDescription>,
    /// Whether a state has several fields, so that in JSON a list stands for a tuple.
    pub tuples: bool,
    /// Whether a player who cannot move wins.
    pub misere: bool,
}

/// A param, as a form offers it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ParamDescription {
    /// Its name.
    pub name: String,
    /// Its value as one would type it, or the formula of a default that reads another param.
    pub value: String,
    /// Whether it is an integer, and so may be left free or be given a range.
    pub integer: bool,
}

/// One of the things that a position gives.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AxisDescription {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub kind: AxisKind,
}

/// What an axis holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum AxisKind {
    /// A natural number.
    Number,
    /// Several, in order or not.
    List,
    /// Characters.
    String,
}

impl Description {
    pub(super) fn of(game: &Game, budget: &Budget) -> Self {
        let param = |param: crate::ParamInfo| ParamDescription {
            name: param.name,
            value: param.value,
            integer: param.ty == Some(Type::Int),
        };
        let axis = |(name, kind)| AxisDescription {
            name,
            kind: match kind {
                Kind::Natural => AxisKind::Number,
                Kind::String => AxisKind::String,
                _ => AxisKind::List,
            },
        };
        Self {
            params: game.param_info().into_iter().map(param).collect(),
            axes: game.axis_kinds().into_iter().map(axis).collect(),
            tuples: game
                .rules(budget)
                .is_ok_and(|rules| rules.program().fields.len() > 1),
            misere: game.is_misere(),
        }
    }
}
