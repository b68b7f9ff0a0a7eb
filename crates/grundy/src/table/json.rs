//! A table as JSON. Rows are made as they are written, since there may be hundreds of millions.

use grundy_solve::Cell;
use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::Table;

impl Table {
    /// Some of the cells, to be serialised as the whole table is.
    pub fn only<'t>(&'t self, keep: &'t dyn Fn(Cell) -> bool) -> impl Serialize {
        Selection(self, keep)
    }
}

struct Selection<'t>(&'t Table, &'t dyn Fn(Cell) -> bool);
struct Rows<'t>(&'t Selection<'t>);
struct Row<'t>(&'t Table, usize);

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.only(&|_| true).serialize(serializer)
    }
}

impl Serialize for Selection<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Table", 4)?;
        object.serialize_field(
            "axes",
            &self.0.axes.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        )?;
        object.serialize_field("rows", &Rows(self))?;
        object.serialize_field("notes", &self.0.closing_notes())?;
        object.serialize_field("complete", &self.0.limit().is_none())?;
        object.end()
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Selection(table, keep) = self.0;
        serializer.collect_seq(
            table
                .known()
                .filter(|&index| keep(table.cell(index)))
                .map(|index| Row(table, index)),
        )
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(table, index), mut object) = (self, serializer.serialize_map(None)?);
        object.serialize_entry("position", &table.position(*index))?;
        object.serialize_entry("outcome", &table.cell(*index).outcome())?;
        object.serialize_entry("value", &table.cell(*index).value())?;
        for column in &table.columns {
            object.serialize_entry(
                column.name,
                &column.texts.get(*index).filter(|text| !text.is_empty()),
            )?;
        }
        object.end()
    }
}
