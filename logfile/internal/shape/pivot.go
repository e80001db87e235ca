package shape

import (
	"slices"

	"github.com/piaget/piaget/logfile/internal/table"
)

// Pivot is the stage that makes a column of each tag, in a table that has a row for each tag and time.
func (w Wish) Pivot(log *table.Log, source table.Source) (table.Source, error) {
	h, rows := source.Header(), table.Buffered(source)
	if w.Tag == "" && w.Value == "" && (h.Time < 0 || h.Gathered || suitsModel(log, h)) {
		return source, nil
	}
	head, _ := glance(log, rows)
	f := w.findLong(log, h, head)
	if f == nil {
		return rows, w.checkFound(log, h)
	} else if err := w.checkNames(log, h); err != nil {
		return nil, err
	}
	log.Notef(0, "each row is read as one tag's value, and each %s as a column", table.Quote(h.Names[f.tag]))
	if log.Live && f.takesTurns(log, rows) {
		return f.stream(log, rows), nil
	}
	var st store
	if err := st.read(log, f, rows); err != nil {
		return nil, err
	}
	return st.steps(log, f)
}

// checkFound refuses a table that is not pivoted though the user asked for it.
func (w Wish) checkFound(log *table.Log, h table.Header) error {
	switch err := w.checkNames(log, h); {
	case err != nil || w.Tag == "" && w.Value == "":
		return err
	case h.Time < 0:
		return log.Errorf(h.Line, "tags are put side by side by their times, and no column holds any; name the clock in --time")
	}
	return log.Errorf(h.Line, "it is not clear which columns hold the tag and its value; name both, in --tag and --value")
}

func (w Wish) checkNames(log *table.Log, h table.Header) error {
	for _, option := range [][2]string{{"--tag", w.Tag}, {"--value", w.Value}} {
		if option[1] != "" && table.Index(h.Names, option[1]) < 0 {
			return log.Errorf(h.Line, "%s %s matches no column; choose from %s", option[0], table.Quote(option[1]), table.List(h.Names))
		}
	}
	return nil
}

// takesTurns waits for a live log to show its order, and reports whether it can be read as it comes:
// a tag has come again after another, and the clock has gone back by no more than jitter.
func (f *form) takesTurns(log *table.Log, rows *table.Buffer) bool {
	seen := map[string]bool{}
	for n := 2; n <= table.HeadRows; n++ {
		ahead, err := rows.Peek(n)
		if err != nil {
			return false
		}
		last, r := ahead[n-2], ahead[n-1]
		seen[last.Cells[f.tag]] = true
		switch tag := r.Cells[f.tag]; {
		case last.Time.Since(r.Time) > log.Known.Period/2:
			return false
		case seen[tag] && r.Time.Since(ahead[0].Time) > 0 && (tag != last.Cells[f.tag] || len(log.Known.Columns()) == 1):
			return true
		}
	}
	return false
}

// stream gathers the samples of a model's columns as they come.
func (f *form) stream(log *table.Log, rows table.Source) table.Source {
	known := log.Known.Columns()
	h := f.stepHeader(f.header.Episode >= 0)
	first := len(h.Names)
	h.Names = append(h.Names, known...)
	columns := map[label]int{} // among those known, or -1
	owners := map[int]string{} // the first device of each
	return f.newGatherer(log, h, samplesOf(rows, func(r table.Row, samples []sample) ([]sample, error) {
		var err error
		f.samples(r, func(l label, value string) {
			column, ok := columns[l]
			if !ok {
				column = max(table.Index(known, l.name(true)), table.Index(known, l.name(false)))
				if owner, taken := owners[column]; taken && owner != l.device && column >= 0 && h.Episode < 0 {
					err = log.Errorf(r.Line, "%s comes from a second device, %s; give the log as a file, or learn with that column in --episode", table.Quote(l.tag), table.Quote(l.device))
				}
				if owners[column] = l.device; len(columns) < maxSeries {
					columns[l] = column
				}
			}
			if column >= 0 && r.Time.Known() {
				samples = append(samples, sample{time: r.Time, line: r.Line, column: first + column, episode: r.At(f.header.Episode), value: value})
			}
		})
		return samples, err
	})).source()
}

// samplesOf returns a function that yields the samples which another appends for each row.
func samplesOf(rows table.Source, split func(table.Row, []sample) ([]sample, error)) func() (sample, error) {
	var samples []sample
	taken := 0
	return func() (sample, error) {
		for taken == len(samples) {
			r, err := rows.Next()
			if err == nil {
				taken = 0
				samples, err = split(r, slices.Delete(samples, 0, len(samples)))
			}
			if err != nil {
				return sample{}, err
			}
		}
		taken++
		return samples[taken-1], nil
	}
}
