package shape

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// Align is the stage that folds into a regular table's steps the rows that stand between them, as when
// a status gets a row of its own at the moment that it changes.
func (w Wish) Align(log *table.Log, source table.Source) (table.Source, error) {
	h, rows := source.Header(), table.Buffered(source)
	if h.Time < 0 || h.Gathered || log.Verbatim() {
		return source, nil
	}
	head, _ := glance(log, rows)
	asLearned := log.Known != nil && log.Known.Shape.Aligned
	if !asLearned && !slices.ContainsFunc(head, func(r table.Row) bool { return slices.Contains(r.Cells, "") }) {
		return rows, nil
	}
	split := func(r table.Row, samples []sample) ([]sample, error) {
		if log.Known != nil && r.Time.Known() { // each row is owed a prediction, even one with no values
			samples = append(samples, sample{time: r.Time, line: r.Line, column: h.Time, episode: r.At(h.Episode)})
		}
		for i, text := range r.Cells {
			if text != "" && i != h.Time && i != h.Episode && r.Time.Known() {
				samples = append(samples, sample{time: r.Time, line: r.Line, column: i, episode: r.At(h.Episode), value: text})
			}
		}
		return samples, nil
	}
	h.Gathered, h.Shape.Aligned = true, true
	g := w.newGatherer(log, h, samplesOf(rows, split))
	var samples []sample
	for _, r := range head {
		samples, _ = split(r, samples[:0])
		for _, s := range samples {
			g.study(s)
		}
	}
	beat := g.findBeat()
	fits := beat.thinned || standBetween(head, h, beat, asLearned)
	if !(log.Live && asLearned) && (!fits || slices.ContainsFunc(h.Names, eventNames.has)) {
		return rows, nil
	}
	if !beat.thinned {
		log.Notef(0, "rows that stand between the regular ones are read as part of those")
	}
	return g.source(), nil
}

// standBetween reports whether rows without the leading column stand between some that are a period apart,
// and hardly ever hold two values for one cell, as events would.
func standBetween(head []table.Row, h table.Header, b beat, expected bool) bool {
	const fewest = 3
	if b.period == 0 || b.lead < 0 {
		return false
	}
	var latest experience.Time
	between, crowded, since := 0, 0, 0
	written := make([]bool, len(h.Names))
	for _, r := range head {
		if r.At(h.Episode) != head[0].At(h.Episode) {
			continue
		}
		if r.Cells[b.lead] != "" {
			if experience.OnTime(r.Time.Since(latest), b.period) {
				between += since
			}
			latest, since = r.Time, 0
			clear(written)
			continue
		}
		since++
		again := false
		for i, text := range r.Cells {
			if text != "" && b.changes[i] {
				again, written[i] = again || written[i], true
			}
		}
		if again {
			crowded++
		}
	}
	return between > 0 && expected || between >= fewest && 4*crowded <= between
}
