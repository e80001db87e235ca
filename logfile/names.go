package logfile

import (
	"fmt"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/logfile/internal/table"
)

// isOutcome reports whether an output tells how an action went, rather than what a sensor showed.
func isOutcome(name string) bool { return name == experience.Reward || name == experience.Terminated }

// done is the usual name of the end in a log of states, actions and rewards.
const done = "done"

// isDone reports whether a column stands for terminated, among the names of a log whose sensors were seen before each action.
func isDone(name string, names []string) bool {
	return table.Key(name) == done && len(table.Absent([]string{experience.Reward}, names)) == 0 && len(table.Absent([]string{experience.Terminated}, names)) > 0
}

// matchesGlob is path.Match in any letter case, and for names such as "flow m3/h", which are no paths.
func matchesGlob(pattern, name string) bool {
	return phrase.MatchesGlob(table.Key(pattern), table.Key(name))
}

// checkLayout refuses a layout that no log can hold, by itself or beside some other columns.
func checkLayout(layout experience.Layout, others ...string) error {
	if err := layout.Validate(); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, name := range append(layout.Columns(), others...) {
		if seen[table.Key(name)] {
			return fmt.Errorf("a log cannot have two columns named %s (letter case aside); rename one", table.Quote(name))
		}
		seen[table.Key(name)] = true
	}
	return nil
}

// defaultRole returns the role that a name implies, or "", and the name's rank among its like.
func defaultRole(name string) (Role, int) {
	role, rank := table.Meaning(name)
	return Role(role), rank
}
