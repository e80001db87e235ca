package hidden

import (
	"testing"

	"github.com/piaget/piaget/experience"
)

func TestChangePointIsJudgedOnStepsNotLearnedFrom(t *testing.T) {
	const steps, learned = 4000, 1000
	surprisedFrom := func(step int) *Decoding {
		memory, r := experience.NewMemory(&experience.Table{}), &Decoding{}
		for row := range steps {
			memory.Add(experience.Step{}, row+1, nil, nil)
			r.Rows = append(r.Rows, int32(row))
			r.surprised = append(r.surprised, row+1 >= step && row%4 == 0)
		}
		r.Table = memory.Recall()
		return r
	}
	if got := surprisedFrom(learned).changePoint(learned); got != 0 {
		t.Errorf("a theory that fits only what it has seen was taken for a change at step %d", got)
	}
	if got := surprisedFrom(2500).changePoint(learned); got < 2500 || got > 2550 {
		t.Errorf("a change at step 2500 was placed at %d", got)
	}
}
