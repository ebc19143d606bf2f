//! Streams each sheet's rows into a [`Table`].

use csv::StringRecord;

use super::column::TextColumnBuilder;
use super::container::Opener;
use super::input::Gauge;
use super::roles::{self, Roles};
use super::{Column, Input, Ledger, Sheet, Table, TimeColumn, TimeScale, header, names, time};
use crate::domain::{Columns, FileOptions, Outcome, Problem, Reason, Role, words};
use crate::engine::{Monitor, limits};

const SAMPLE_ROWS: usize = 1_000;
const PREVIEW_ROWS: usize = 8;
/// A column with no role is kept, as a possible attribute, up to this many values.
const ATTRIBUTE_VALUES: usize = 50_000;
const ROWS_BETWEEN_CHECKS: usize = 8_192;

pub async fn read_tables(
    inputs: &[Input],
    options: &FileOptions,
    chosen: &Columns,
    monitor: Monitor<'_>,
) -> Outcome<Vec<Table>> {
    let mut tables = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        let opener = Opener { options, gauge: Gauge::default(), monitor: monitor.part(index, inputs.len()) };
        let mut read = async |sheet: Sheet| {
            let rows_left =
                limits::ROWS - tables.iter().map(|table: &Table| table.rows).sum::<usize>().min(limits::ROWS);
            tables.push(read_sheet(sheet, chosen, rows_left, &opener).await?);
            Ok(())
        };
        opener.open(input, &mut read).await?;
    }
    // Dropping the same files in another order must change nothing.
    tables.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(tables)
}

async fn read_sheet(sheet: Sheet<'_>, chosen: &Columns, rows_left: usize, opener: &Opener<'_>) -> Outcome<Table> {
    let mut record = StringRecord::new();
    let mut top = Vec::new();
    while top.len() < SAMPLE_ROWS
        && let Some(line) = sheet.records.read(&mut record)?
    {
        if !is_blank(&record) {
            top.push((record.clone(), line));
        }
    }
    let (mut builder, first_row) = Builder::new(&sheet, &top, chosen)?;
    for (record, line) in &top[first_row..] {
        builder.offer(record, *line);
    }
    let mut count = 0;
    while let Some(line) = sheet.records.read(&mut record)? {
        builder.offer(&record, line);
        count += 1;
        if count % ROWS_BETWEEN_CHECKS == 0 {
            builder.check_size(count, opener.gauge.get(), rows_left)?;
            opener.monitor.report(opener.gauge.get()).await;
        }
    }
    Ok(builder.finish())
}

fn is_blank(record: &StringRecord) -> bool {
    record.as_slice().trim_start().is_empty()
}

enum ColumnBuilder {
    Text(TextColumnBuilder),
    Time(TimeColumn),
    Skipped,
}

struct Builder {
    table: Table,
    columns: Vec<ColumnBuilder>,
    header_row: StringRecord,
    time: Option<usize>,
    time_of_day: Option<usize>,
    /// A short row that the next line may complete.
    unfinished: Option<(StringRecord, u64)>,
    mended: usize,
    next_line: u64,
    reserved: bool,
}

impl Builder {
    /// Also gives the first of the `top` rows that is data.
    fn new(sheet: &Sheet, top: &[(StringRecord, u64)], chosen: &Columns) -> Outcome<(Self, usize)> {
        let rows: Vec<&StringRecord> = top.iter().map(|(record, _)| record).collect();
        let mut notices = Vec::new();
        let (headers, first_row, header_row) = match &sheet.headers {
            Some(headers) => (headers.clone(), 0, StringRecord::new()),
            None => {
                let header = header::locate(&rows);
                if header.title_rows > 0 {
                    notices.push(format!(
                        "Skipped {} above the table.",
                        words::counted(header.title_rows as f64, "title line")
                    ));
                }
                let header_row = if header.is_present { rows[header.title_rows].clone() } else { StringRecord::new() };
                (header.names, header.title_rows + usize::from(header.is_present), header_row)
            }
        };
        let sample = &rows[first_row..];
        check_shape(headers.len(), sample.len())?;

        let Roles { layout, columns: roles, steps, time_of_day, guessed } = roles::detect(&headers, sample, chosen);
        if sheet.sheets.len() > 1 {
            let sheet = words::quoted(&sheet.sheets[0]);
            notices.push(format!("Read the sheet {sheet}; another can be chosen (`file.sheet`)."));
        }
        let time = roles.get(&Role::Time).copied();
        let cells = |index: usize| sample.iter().filter_map(move |row| row.get(index)).map(str::trim);
        let scale = time.map_or(TimeScale::Calendar, |index| {
            TimeScale::of(&headers[index], cells(index), roles.contains_key(&Role::ConversionTime))
        });
        let column = |index: usize| {
            if [time, roles.get(&Role::ConversionTime).copied()].contains(&Some(index)) {
                ColumnBuilder::Time(TimeColumn::new(scale))
            } else if Some(index) == time_of_day {
                ColumnBuilder::Skipped
            } else {
                ColumnBuilder::Text(TextColumnBuilder::new())
            }
        };
        let preview_row = |row: &&StringRecord| {
            (0..headers.len()).map(|index| words::clipped(row.get(index).unwrap_or_default(), 200)).collect()
        };
        let columns = (0..headers.len()).map(column).collect();
        let table = Table {
            name: sheet.name.clone(),
            preview: sample.iter().take(PREVIEW_ROWS).map(preview_row).collect(),
            headers,
            columns: Vec::new(),
            rows: 0,
            layout,
            roles,
            guessed,
            steps,
            sheets: sheet.sheets.clone(),
            point_is_decimal: sheet.point_is_decimal,
            rejected: Ledger::default(),
            notices,
            line_jumps: Vec::new(),
        };
        let builder = Self {
            table,
            columns,
            header_row,
            time,
            time_of_day,
            unfinished: None,
            mended: 0,
            next_line: 0,
            reserved: false,
        };
        Ok((builder, first_row))
    }

    /// Takes a row, first joining it to the one before if a line break split a cell.
    #[inline]
    fn offer(&mut self, record: &StringRecord, line: u64) {
        if let Some((start, start_line)) = self.unfinished.take() {
            if let Some(whole) = self.mend(&start, record).filter(|_| line == start_line + 1) {
                self.mended += 1;
                return self.push(&whole, start_line);
            }
            self.push(&start, start_line);
        }
        if record.len() < self.columns.len() && self.time.is_some() {
            self.unfinished = Some((record.clone(), line));
        } else {
            self.push(record, line);
        }
    }

    fn mend(&self, start: &StringRecord, rest: &StringRecord) -> Option<StringRecord> {
        let has_time = |row: &StringRecord| {
            self.time.and_then(|index| row.get(index)).is_some_and(|cell| time::parse(cell.trim()).is_some())
        };
        let last = start.len().checked_sub(1)?;
        if last + rest.len() != self.header_row.len().max(self.columns.len()) || has_time(rest) || is_total(rest) {
            return None;
        }
        let joined = format!("{} {}", &start[last], rest.get(0)?);
        Some(start.iter().take(last).chain([joined.as_str()]).chain(rest.iter().skip(1)).collect()).filter(has_time)
    }

    #[inline]
    fn push(&mut self, record: &StringRecord, line: u64) {
        let cell = |index: usize| trim(record.get(index).unwrap_or_default());
        let moment = match self.time.map(|index| (&self.columns[index], index)) {
            Some((ColumnBuilder::Time(times), index)) => times.parse(cell(index)),
            _ => None,
        };
        let fault = if record.len() > self.columns.len()
            && record.iter().skip(self.columns.len()).any(|cell| !trim(cell).is_empty())
        {
            Some(Reason::TooManyCells)
        } else if moment.is_some() {
            None
        } else if is_blank(record) {
            return;
        } else if *record == self.header_row {
            Some(Reason::RepeatedHeader)
        } else {
            is_total(record).then_some(Reason::TotalRow)
        };
        if let Some(reason) = fault {
            return self.table.rejected.add(reason, line);
        }

        for (index, column) in self.columns.iter_mut().enumerate() {
            match column {
                ColumnBuilder::Text(texts) => texts.push(cell(index)),
                ColumnBuilder::Time(times) if Some(index) == self.time => {
                    let time_of_day = self.time_of_day.and_then(|index| time::time_of_day(cell(index)));
                    times.push(moment, time_of_day.unwrap_or(0.0), cell(index), line);
                }
                ColumnBuilder::Time(times) => times.push(times.parse(cell(index)), 0.0, cell(index), line),
                ColumnBuilder::Skipped => {}
            }
        }
        if line != self.next_line {
            self.table.line_jumps.push((self.table.rows, line));
        }
        self.next_line = line + 1;
        self.table.rows += 1;
    }

    /// Refuses early what will not fit, and lets go of columns that cannot be attributes.
    fn check_size(&mut self, rows_seen: usize, fraction_read: f64, rows_left: usize) -> Outcome<()> {
        // The gauge lags by one read, which matters little once a million rows are in.
        let expected =
            if rows_seen > 1_000_000 && fraction_read > 0.01 { (rows_seen as f64 / fraction_read) as usize } else { 0 };
        if rows_seen > rows_left || expected / 3 * 2 > rows_left {
            let most = words::whole(limits::ROWS as f64);
            return Err(Problem::new(format!(
                "There are more than {most} rows, the most that fit in a browser tab. {}",
                limits::ADVICE
            )));
        }
        // Growing by doubling would leave up to half of the memory unused.
        let reserve = if self.reserved { 0 } else { expected.min(rows_left).saturating_sub(rows_seen) };
        self.reserved |= expected > 0;
        for (index, column) in self.columns.iter_mut().enumerate() {
            let is_needed = self.table.roles.values().chain(&self.table.steps).any(|&needed| needed == index);
            match column {
                ColumnBuilder::Text(texts) if !is_needed && texts.values.len() > ATTRIBUTE_VALUES => {
                    *column = ColumnBuilder::Skipped
                }
                ColumnBuilder::Text(texts) if texts.values.text_bytes() > limits::COLUMN_BYTES => {
                    let header = words::quoted(&self.table.headers[index]);
                    return Err(Problem::new(format!(
                        "The column {header} holds more text than fits in a browser tab. {}",
                        limits::ADVICE
                    )));
                }
                ColumnBuilder::Text(texts) => texts.reserve(reserve),
                ColumnBuilder::Time(times) => times.reserve(reserve),
                ColumnBuilder::Skipped => {}
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Table {
        if let Some((record, line)) = self.unfinished.take() {
            self.push(&record, line);
        }
        if self.mended > 0 {
            let rows = words::counted(self.mended as f64, "row");
            self.table.notices.push(format!("Rejoined {rows} that a line break inside a cell had split in two."));
        }
        let finish = |column| match column {
            ColumnBuilder::Text(texts) => Column::Text(texts.finish()),
            ColumnBuilder::Time(times) => Column::Time(times),
            ColumnBuilder::Skipped => Column::Skipped,
        };
        Table { columns: self.columns.into_iter().map(finish).collect(), ..self.table }
    }
}

/// As `str::trim`, but quick on the usual cell that begins and ends with a visible ASCII mark.
#[inline]
fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] | [] => cell,
        _ => cell.trim(),
    }
}

fn is_total(record: &StringRecord) -> bool {
    record.iter().map(str::trim).find(|cell| !cell.is_empty()).is_some_and(names::is_total)
}

fn check_shape(columns: usize, rows: usize) -> Outcome<()> {
    Err(Problem::new(match (columns, rows) {
        (0, _) => "The file is empty. Export it again, with a row for each touch or each path.".to_owned(),
        (_, 0) => "The file has a header but no rows. Check the export's date range and filters, and export it again."
            .to_owned(),
        _ if columns > limits::COLUMNS => {
            format!(
                "The file has more than {} columns. Export only those that you need.",
                words::whole(limits::COLUMNS as f64)
            )
        }
        _ => return Ok(()),
    }))
}
