package check

// Incidents that a user has found to be no fault. No rule is loosened for them. An incident is found as
// ever, and is withheld only while all of it is like one that was accepted.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/rule"
)

// An incident's like may be so many times as large, and as long.
const largerLike, longerLike = 1.5, 2

// Acceptance returns what a model has to hold for the incident and its like to go unreported. One that was still
// going on when its log ended is taken for a lasting change.
func (i Incident) Acceptance() (rule.Acceptance, error) {
	if len(i.symptoms) == 0 {
		return rule.Acceptance{}, errors.New("only an incident that comes from a checker can be accepted")
	}
	a := rule.Acceptance{Summary: i.Summary, Start: i.Start, End: i.End, Symptoms: slices.Clone(i.symptoms)}
	if !i.ongoing {
		a.Rows = max(longerLike*i.rows, i.rows+incidentReach/2)
	}
	for k := range a.Symptoms {
		a.Symptoms[k].Size *= largerLike
	}
	return a, nil
}

// IncidentAt returns the incident that starts at a line, or else the only one that spans it.
func IncidentAt(incidents []Incident, line int) (Incident, error) {
	found := lists.Keep(incidents, func(i Incident) bool { return i.FirstLine == line })
	if len(found) == 0 {
		found = lists.Keep(incidents, func(i Incident) bool { return i.FirstLine <= line && line <= i.LastLine })
	}
	switch {
	case len(found) == 0:
		return Incident{}, fmt.Errorf("no incident is reported at line %d", line)
	case len(found) > 1 && found[0].FirstLine != line:
		return Incident{}, fmt.Errorf("line %d lies in several incidents; give the first line of one, such as %d or %d", line, found[0].FirstLine, found[1].FirstLine)
	}
	return found[0], nil
}

func alike(a, b rule.Symptom) bool {
	return a.Column == b.Column && a.Kind == b.Kind && a.Detail == b.Detail
}

// isLike reports whether an incident shows nothing beyond an accepted one.
func (i *openIncident) isLike(a rule.Acceptance) bool {
	if a.Rows > 0 && i.latest-i.began >= a.Rows || len(a.Symptoms) == 0 || !slices.Contains(i.columns, a.Symptoms[0].Column) {
		return false
	}
	return !slices.ContainsFunc(i.tallies, func(t tally) bool {
		return !slices.ContainsFunc(a.Symptoms, func(s rule.Symptom) bool { return alike(s, t.Symptom) && t.Size <= s.Size })
	})
}
