package rule

import (
	"fmt"
	"strings"

	"github.com/piaget/piaget/internal/phrase"
)

// A Control says what makes a status switch.
type Control struct {
	Column string `json:"column"`
	// Meaning says in a phrase what kind of control it is.
	Meaning  string       `json:"meaning"`
	Switches []Transition `json:"switches"`
}

// A Transition is one way in which a status goes from one value to another. Its rule's support is the
// number of times that it did.
type Transition struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Text is the rule as an operator would put it, as in "turns on when level falls below 3".
	Text string `json:"text"`
	// Ties are those of the rule's exceptions at which it switched on the very threshold, as a rounded reading may.
	Ties int `json:"ties,omitempty"`
	// Rule has no condition if no cause was found.
	Rule
}

// String says what the status follows, and then each switch on a line.
func (c Control) String() string { return c.section().String() }

func (c Control) section() section {
	var rows [][]string
	for _, sw := range c.Switches {
		rows = append(rows, []string{sw.Text, sw.Evidence()})
	}
	return section{phrase.Quote(c.Column) + " " + c.Meaning, rows}
}

// Evidence words the switch's support, as in "[40 times, 1 exception]".
func (sw Transition) Evidence() string {
	text := phrase.Evidence(sw.Support, "time", sw.Exceptions()-sw.Ties)
	if sw.Ties > 0 {
		return fmt.Sprintf("%s, %d on the threshold]", strings.TrimSuffix(text, "]"), sw.Ties)
	}
	return text
}
