package hidden

import (
	"fmt"

	"github.com/piaget/piaget/hidden/internal/automaton"
)

func Stats() (s string) {
	for c := range 256 {
		if n := automaton.Tried[c].Load(); n > 0 {
			s += fmt.Sprintf(" %c:%d/%d", c, automaton.Won[c].Load(), n)
		}
	}
	return s
}
