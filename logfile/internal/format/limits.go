package format

// Limits on a file. They are listed in docs/limits.md.
const (
	MaxColumns    = 10_000
	maxRowBytes   = 1 << 20
	maxEmptyBytes = 64 << 20 // of empty rows together; a spreadsheet may pad a log with a million
)

func (t *file) noHeader() error {
	return t.Errorf(0, "the log is empty; it needs a header of column names, then a row for each step")
}

func (t *file) noRows() error { return t.Errorf(0, "the log has no rows; add a row for each step") }

func (t *file) tooLong(line int) error {
	return t.Errorf(line, "the row is longer than the limit of %d MiB; shorten it, or look for a quote that is never closed", maxRowBytes>>20)
}

func (t *file) tooWide(line int) error {
	return t.Errorf(line, "there are more columns than the limit of %d; remove some, or put each step in a row of its own", MaxColumns)
}

func (t *file) tooEmpty() error {
	return t.Errorf(0, "too many empty lines stand together; delete them")
}

func (t *file) tooDeep(line int) error {
	return t.Errorf(line, "values are nested deeper than the limit of %d; flatten them, or leave them out", maxNesting)
}

func (t *file) traceTooLong(line int) error {
	return t.Errorf(line, "the trace is longer than the limit of %d MiB; save it as CSV, with a row for each step", maxTraceBytes>>20)
}
