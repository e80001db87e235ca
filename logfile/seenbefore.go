package logfile

import (
	"io"
	"maps"
	"slices"

	"github.com/piaget/piaget/experience"
)

// A shifter makes steps from rows whose sensors were read before their action.
// It holds back each row's action and outcomes until the episode's next row shows what followed.
type shifter struct {
	rows     *decoder
	outcomes []int                       // the outputs that move with the action
	held     map[string]*experience.Step // by episode, with its sensors missing
	closing  []*experience.Step          // held steps that no row will complete
	ended    bool
	step     experience.Step
}

func newShifter(rows *decoder, layout experience.Layout) *shifter {
	s := &shifter{rows: rows, held: map[string]*experience.Step{}}
	for i, name := range layout.Outputs {
		if isOutcome(name) {
			s.outcomes = append(s.outcomes, i)
		}
	}
	return s
}

func (s *shifter) next() (experience.Step, error) {
	if len(s.closing) == 0 && !s.ended {
		row, err := s.rows.next()
		if err == nil {
			return s.shift(row), nil
		} else if err != io.EOF {
			return experience.Step{}, err
		}
		s.ended = true
		s.closing = slices.SortedFunc(maps.Values(s.held), func(a, b *experience.Step) int { return a.Line - b.Line })
		s.closing = slices.DeleteFunc(s.closing, tellsNothing)
	}
	if len(s.closing) == 0 {
		return experience.Step{}, io.EOF
	}
	step := *s.closing[0]
	step.Line, s.closing = 0, s.closing[1:]
	return step, nil
}

// shift swaps a row's action and outcomes for those of its episode's previous row.
func (s *shifter) shift(row experience.Step) experience.Step {
	held := s.held[row.Episode]
	if held == nil {
		held = &experience.Step{Episode: row.Episode, Inputs: make([]string, len(row.Inputs)), Outputs: make([]string, len(row.Outputs))}
		s.held[row.Episode] = held
	}
	s.step = experience.Step{
		Episode: row.Episode, Line: row.Line, Gap: row.Gap, Lost: row.Lost, Time: row.Time, Revised: row.Revised,
		Inputs:  append(s.step.Inputs[:0], held.Inputs...),
		Outputs: append(s.step.Outputs[:0], row.Outputs...),
	}
	copy(held.Inputs, row.Inputs)
	for _, i := range s.outcomes {
		s.step.Outputs[i], held.Outputs[i] = held.Outputs[i], row.Outputs[i]
	}
	held.Line, held.Last = row.Line, row.Last
	held.Truncated, held.Time = row.Truncated, row.Time
	if row.Last {
		delete(s.held, row.Episode)
		if tellsNothing(held) {
			s.step.Last, s.step.Truncated = true, row.Truncated
		} else {
			s.closing = append(s.closing, held)
		}
	}
	return s.step
}

func tellsNothing(step *experience.Step) bool {
	return !slices.ContainsFunc(step.Outputs, func(value string) bool { return value != "" })
}
