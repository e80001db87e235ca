package logfile

// RowInputs returns the inputs as they stand in the latest row read, until the next call of Read.
// With SeenBefore they are not the step's: they are what that row's reward and terminated follow from.
func (r *Reader) RowInputs() []string { return r.rows.step.Inputs }

// RowOutputs is [Reader.RowInputs] for the outputs.
func (r *Reader) RowOutputs() []string { return r.rows.step.Outputs }

// RowTime returns the time of the latest row read as the log spells it, or "" if there is no time column.
// A row that was put together from several has its time in RFC 3339.
func (r *Reader) RowTime() string { return r.rows.time }

// RowLines appends the lines that the latest row read stands for, in a log that was opened with a model's layout.
// That is its own, unless rows between a table's regular ones were read as part of those.
func (r *Reader) RowLines(lines []int) []int {
	if d := r.rows; d.in.header.Shape.Aligned && d.in.Known != nil {
		return append(lines, d.lines...)
	}
	return append(lines, r.rows.step.Line)
}

// RowCells appends the latest row read as it was understood, with a cell for each of [Reader.Columns].
// Dates are in RFC 3339, and the columns that are not read are empty.
func (r *Reader) RowCells(cells []string) []string {
	d, start := r.rows, len(cells)
	cells = append(cells, make([]string, len(d.columns))...)
	for _, f := range d.fields {
		cells[start+f.index] = *f.value
	}
	if i := d.in.header.Time; i >= 0 && d.step.Time.Dated() {
		cells[start+i] = d.step.Time.String()
	} else if i >= 0 {
		cells[start+i] = d.time
	}
	return cells
}
