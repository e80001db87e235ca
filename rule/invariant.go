package rule

import (
	"fmt"

	"github.com/piaget/piaget/internal/phrase"
)

// An Invariant is something that holds of an episode by its end, such as the events that it has held.
type Invariant struct {
	Column string `json:"column"`
	// Claim says what holds, as in "an episode holds close at least once".
	Claim string `json:"claim"`
	// Support is the number of remembered episodes that it bore on, and Exceptions of those that broke it.
	Support    int `json:"support"`
	Exceptions int `json:"exceptions,omitempty"`
}

// String returns the claim after its column, without its support.
func (v Invariant) String() string { return phrase.Quote(v.Column) + ": " + v.Claim }

// Evidence words the invariant's support.
func (v Invariant) Evidence() string { return phrase.Evidence(v.Support, "episode", v.Exceptions) }

func invariantsSection(invariants []Invariant) section {
	const most = 20
	var rows [][]string
	for _, v := range invariants[:min(len(invariants), most)] {
		rows = append(rows, []string{v.String(), v.Evidence()})
	}
	if len(invariants) > most {
		rows = append(rows, []string{fmt.Sprintf("and %d more, which --format json lists", len(invariants)-most)})
	}
	return section{"By its end", rows}
}
