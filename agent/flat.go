package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/conform"
	"github.com/piaget/piaget/world/mealy"
)

// A flatModel is a model as a Mealy machine, with the way from a world's outputs to the machine's.
type flatModel struct {
	mealy.Machine
	columns []string // that the machine's outputs join
	places  []int    // of those, among the world's outputs
}

// flatten returns a model's machine, for a world with the given outputs.
func flatten(model *piaget.Model, outputs []string) (*flatModel, error) {
	machine, err := model.Mealy()
	if err != nil {
		return nil, err
	}
	f := &flatModel{Machine: machine, columns: model.MealyOutputs()}
	for _, column := range f.columns {
		place := slices.Index(outputs, column)
		if place < 0 && column != experience.Terminated {
			return nil, fmt.Errorf("the model has the output %q, but the world has only %q", column, outputs)
		}
		f.places = append(f.places, place)
	}
	return f, nil
}

// spell returns a step's outputs as the machine would give them.
func (f *flatModel) spell(outputs []string) string {
	var symbols []string
	for _, place := range f.places {
		if place < 0 { // the world's episodes cannot terminate
			symbols = append(symbols, "false")
		} else {
			symbols = append(symbols, outputs[place])
		}
	}
	return strings.Join(symbols, ",")
}

// ends reports whether one of the machine's outputs ends the episode.
func (f *flatModel) ends(output string) bool {
	return f.columns[len(f.columns)-1] == experience.Terminated && experience.Ends(output[strings.LastIndex(output, ",")+1:])
}

func (f *flatModel) suite() *conform.Suite { return conform.NewSuite(f.Machine, f.ends) }

// byChance is the machine's output for a column that is left to chance.
const byChance = "?"

// agrees reports whether an output is the expected one, apart from what that leaves to chance.
func agrees(expected, seen string) bool {
	return expected == seen || expected == byChance ||
		slices.EqualFunc(strings.Split(expected, ","), strings.Split(seen, ","), func(a, b string) bool { return a == b || a == byChance })
}
