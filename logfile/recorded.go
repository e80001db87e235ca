package logfile

import (
	"slices"

	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

func hasRecordedHeader(names []string) bool {
	return len(names) >= 4 && names[0] == recordedEpisode && names[len(names)-1] == table.Truncated
}

// recordedSensors returns the columns that a name such as time would give another role, in a log that a [Writer]
// seems to have written. That starts with a reset, which fills only sensors. Dates are left to be a clock.
func recordedSensors(t *input) (sensors []int) {
	names := t.header.Names
	if !hasRecordedHeader(names) {
		return nil
	}
	first, _ := t.Peek(1) // any error comes again in its turn
	if len(first) == 0 || first[0].Cells[1] != "" {
		return nil
	}
	for i, text := range first[0].Cells {
		role, _ := defaultRole(names[i])
		dated, _ := clock.Resembles(&t.Marks, names[i], text)
		if text != "" && (role == Input || role == Time && !dated) {
			sensors = append(sensors, i)
		}
	}
	return sensors
}

// recordedInputs returns the number of inputs in a log that a [Writer] seems to have written, or 0. They
// follow the episode, and are empty at each reset and nowhere else. Only a sensor that a reset fills
// shows where they end.
func recordedInputs(names []string, rows []table.Row) int {
	named := func(name string) bool { role, _ := defaultRole(name); return role == Input }
	if !hasRecordedHeader(names) || slices.ContainsFunc(names, named) {
		return 0
	}
	learned := len(names) - 2
	inputs := learned
	acted := learned
	steps := 0
	for i, r := range rows {
		cells := r.Cells[1 : len(names)-1]
		if i == 0 || r.Cells[0] != rows[i-1].Cells[0] {
			if filled := slices.IndexFunc(cells, func(text string) bool { return text != "" }); filled >= 0 {
				inputs = min(inputs, filled)
			}
			continue
		}
		steps++
		if slices.Contains(cells, "") {
			acted = min(acted, slices.Index(cells, ""))
		}
	}
	// A lone effector would have its name, and a reset fills no reward.
	if inputs == learned || steps == 0 || min(inputs, acted) < 2 || slices.ContainsFunc(names[:inputs+2], isOutcome) {
		return 0
	}
	return min(inputs, acted)
}
