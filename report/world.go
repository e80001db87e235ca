package report

import (
	"cmp"
	"fmt"

	"github.com/piaget/piaget/world"
)

// World describes what a world takes and what it gives back.
func World(spec world.Spec) string {
	var rows [][]string
	for _, effector := range spec.Effectors {
		values := list(effector.Values)
		if effector.IsNumber() {
			values = fmt.Sprintf("numbers from %.4g to %.4g", effector.Low, effector.High)
		}
		rows = append(rows, []string{"input", readable(effector.Name) + ": " + values})
	}
	for _, sensor := range spec.Sensors {
		kind := "symbols"
		if sensor.Number {
			kind = "numbers"
		}
		rows = append(rows, []string{"output", readable(sensor.Name) + ": " + cmp.Or(list(sensor.Values), kind)})
	}
	for _, outcome := range spec.Layout().Outputs[len(spec.Sensors):] {
		rows = append(rows, []string{"output", outcome})
	}
	if spec.SingleReset {
		rows = append(rows, []string{"resets", "only the first is possible"})
	}
	d := spec.Description
	for _, topic := range [][2]string{{"actions", d.Actions}, {"sensors", d.Sensors}, {"goal", spec.Goal}, {"rewards", d.Rewards}, {"source", d.Source}} {
		if topic[1] != "" {
			rows = append(rows, []string{topic[0], readable(topic[1])})
		}
	}
	return table(rows)
}
