package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
)

const (
	// incidentReach is the most rows of an episode from one finding to the next of the same incident.
	incidentReach = 6
	// averagedReach is that for one which a running mean has shown, since a mean takes its time.
	averagedReach = 30
	// widespread is the number of columns from which an incident is an upset of the whole plant, and any finding is part of it.
	widespread = 5
	// mostFindings is the number after which an incident takes only those of a column or rule that is new to it.
	mostFindings = 32
)

// A incidentBuilder sorts the findings of one episode into incidents, one for each cause.
type incidentBuilder struct {
	rows   int // of the episode so far
	open   []*openIncident
	blamed []string // the columns of earlier incidents
	*acceptances
}

// acceptances are what the builders of one checker share.
type acceptances struct {
	accepted []rule.Acceptance
	withheld int // incidents that were like those
}

// An openIncident may still grow.
type openIncident struct {
	Incident
	began, latest int // rows of the episode
	columns       []string
	sources       []string // that its first finding may follow from
	sequence      string   // that it has a misstep of
	tallies       []tally
	averaged      bool // a running mean has shown it
	missing       bool // it is one of missing data
	told          bool // it has been reported as it stands
}

// home returns the open incident that a finding belongs to, or nil if it has a cause of its own.
func (d *incidentBuilder) home(f Finding) *openIncident {
	var effectOf, alongside, lively *openIncident
	for _, i := range d.open {
		waiting := d.rows-i.latest > incidentReach // on a reading that has jumped, or on a running mean
		if i.missing != f.missing || waiting && !f.awaited && (f.sudden || f.Column != i.columns[0] && !(i.averaged && slices.Contains(i.columns, f.Column))) {
			continue
		}
		if slices.Contains(i.columns, f.Column) || i.sequence != "" && slices.Contains(f.sources, i.sequence) {
			return i
		}
		if len(i.columns) >= widespread && !i.missing {
			return i
		}
		lively = i
		young := d.rows-i.began <= incidentReach
		follows := slices.ContainsFunc(f.sources, func(source string) bool { return slices.Contains(i.columns, source) })
		switch {
		case follows && (young || !f.sudden), young && slices.Contains(i.sources, f.Column):
			effectOf = i
		case d.rows == i.began || f.Line == i.FirstLine:
			alongside = i
		}
	}
	if effectOf == nil && alongside == nil && f.weak {
		return lively
	}
	return cmp.Or(effectOf, alongside)
}

// add files a finding, and returns its incident unless it is dropped. A new incident has no Number yet.
func (d *incidentBuilder) add(f Finding) *openIncident {
	i := d.home(f)
	if i == nil && f.weak || f.counted && slices.Contains(d.blamed, f.Column) {
		return nil
	}
	if i == nil {
		i = &openIncident{Incident: Incident{FirstLine: f.Line}, began: d.rows, sources: f.sources, missing: f.missing}
		d.open = append(d.open, i)
	}
	if len(i.Findings) > 0 && d.rows > i.began && !f.sudden && f.Column != i.Findings[0].Column {
		f.Weight = min(f.Weight, i.Findings[0].Weight) // what comes after is no likelier to be the cause
	}
	i.reach(f)
	i.latest, i.told = d.rows, false
	i.averaged = i.averaged || f.averaged
	i.sequence = cmp.Or(f.sequence, i.sequence)
	if f.weak && f.sequence == "" && !slices.Contains(i.columns, f.Column) { // that keeps the incident open, and accuses no other column
		return nil
	}
	i.columns = lists.Including(i.columns, f.Column)
	f.Seen = strings.Clone(f.Seen) // it may be cut from a long line
	i.note(f)
	if len(i.Findings) >= mostFindings && (f.weak || i.hasEnoughLike(f)) {
		i.More++
	} else {
		i.Findings = append(i.Findings, f)
	}
	return i
}

// over reports whether an incident has been quiet for long enough. It is not over, however quiet, while a
// reading that jumped in it is still shifted.
func (d *incidentBuilder) over(i *openIncident, shifted string) bool {
	quiet := d.rows - i.latest
	if i.averaged && quiet < averagedReach {
		return false
	}
	return quiet >= incidentReach && (i.missing || i.columns[0] != shifted)
}

// hasEnoughLike reports whether the incident has a finding's rule already, or several others of its column.
func (i *openIncident) hasEnoughLike(f Finding) bool {
	const mostRules = 8
	others := 0
	for at := range i.Findings {
		other := &i.Findings[at]
		if other.Column == f.Column && other.Rule == f.Rule {
			return true
		}
		others += numeric.Count(at >= mostFindings && other.Column == f.Column)
	}
	return others >= mostRules
}

// withholds reports whether an incident that has not been told yet is like an accepted one.
func (d *incidentBuilder) withholds(i *openIncident) bool {
	return !i.Again && slices.ContainsFunc(d.accepted, i.isLike)
}

// tell appends an incident as it stands, unless that is old news.
func (d *incidentBuilder) tell(incidents []Incident, i *openIncident, open bool) []Incident {
	if i.told || d.withholds(i) {
		return incidents
	}
	told := i.Incident
	told.Open, told.rows = open, i.latest-i.began+1
	told.ongoing = told.rows > incidentReach && d.rows-i.latest < incidentReach
	told.Findings = slices.SortedStableFunc(slices.Values(i.Findings), func(a, b Finding) int { return cmp.Compare(b.Weight, a.Weight) })
	told.sumUp(i.tallies)
	i.told, i.Again = true, true
	return append(incidents, told)
}

// close appends the incidents that are over.
func (d *incidentBuilder) close(incidents []Incident, over func(*openIncident) bool) []Incident {
	d.open = slices.DeleteFunc(d.open, func(i *openIncident) bool {
		if !over(i) {
			return false
		}
		d.withheld += numeric.Count(d.withholds(i))
		incidents = d.tell(incidents, i, false)
		for _, column := range i.columns {
			d.blamed = lists.Including(d.blamed, column)
		}
		return true
	})
	return incidents
}
