package report

import (
	"slices"

	"github.com/piaget/piaget"
)

// These are listed in docs/report.md.
const (
	// Of the incidents that a page lists, so many of the largest are kept with their rows and findings.
	mostListed, mostKept = 1000, 100
	// An excerpt has so many rows of an episode before an incident, and at most so many from its start on.
	rowsBefore, rowsFrom = 48, 192
	// So many findings are kept of one incident, and a page holds so many in all.
	mostFindings, mostFindingsInAll = 1000, 20_000
)

// A record is an incident, with what is known of its rows.
type record struct {
	piaget.Incident
	first, last place
	size        int              // in findings
	all         []placed         // the first of those, in the order in which they came
	faults      map[string][]int // by column, a row in each bucket that has one
	rows        []row
	excerpted   bool // its rows were taken while it was open
}

// A placed finding has the place of its row.
type placed struct {
	piaget.Finding
	at place
}

// add takes a finding, while buckets have some width.
func (r *record) add(f placed, width int) {
	if r.size == 0 {
		r.first, r.last, r.faults = f.at, f.at, map[string][]int{}
	} else if f.at.number < r.first.number {
		r.first = f.at
	} else if f.at.number > r.last.number {
		r.last = f.at
	}
	r.size++
	if len(r.all) < mostFindings {
		r.all = append(r.all, f)
	}
	if rows := r.faults[f.Column]; rows == nil || rows[len(rows)-1]/width != f.at.number/width {
		r.faults[f.Column] = append(rows, f.at.number)
	}
}

// length is in rows of its episode.
func (r *record) length() int { return r.last.ordinal - r.first.ordinal + 1 }

// wrong reports whether a finding is about a cell.
func (r *record) wrong(row int, column string) bool {
	return slices.ContainsFunc(r.all, func(f placed) bool { return f.at.number == row && f.Column == column })
}

// abridge leaves only what a list needs.
func (r *record) abridge() {
	r.Findings, r.all, r.rows = slices.Clone(r.Findings[:1]), nil, nil
}
