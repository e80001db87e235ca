package logfile

import (
	"slices"

	"github.com/piaget/piaget/logfile/internal/textlog"
)

// textObjection is [profile.objection] for the variable parts of a text log. Nobody chose those as sensors, so a new
// name or a larger number is no fault. Only a few short values that keep coming back, such as statuses, are symbols.
func (p *profile) textObjection(name string) string {
	const mostStatuses, fewestUses = 8, 10
	isLong := func(s sighting) bool { return !textlog.MayBeStatus(s.value) }
	settled := len(p.values) <= mostStatuses && p.numbers+p.words >= fewestUses*len(p.values) && p.late <= 1+len(p.values)/4
	if name == textlog.LevelColumn || settled && len(p.values) > 0 && !textlog.TellsOrigin(name) && !slices.ContainsFunc(p.values, isLong) {
		return ""
	}
	return "ids or free text (" + p.variety() + ")"
}
