package logfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// A Role is what a reader does with a column. Its value is fit to print.
type Role string

// The roles of columns.
const (
	Input    Role = "input"
	Output   Role = "output"
	Episode  Role = "episode"
	Time     Role = "time"
	End      Role = "end of episode" // a flag that is not learned
	Ignored  Role = "ignored"        // as the options or the layout imply
	SetAside Role = "set aside"      // by the reader's own judgement
)

// A Column tells how one column of a log is read.
type Column struct {
	// Name is as in the layout, or else the header. A column without one is called "column N".
	Name string
	Role Role
	// Numbers says that an input or output holds numbers.
	Numbers bool
	// Discrete says that any numbers in it are codes, and never measurements.
	Discrete bool
	// Ids says that it holds ids or free text.
	Ids bool
	// Why gives the reason for ignoring a column, setting it aside or taking it for ids, as in "a row counter".
	Why string
	// Pace says how often the rows come, as in "every 5m", if this is a regular clock.
	Pace string
}

func (c Column) isLearned() bool { return c.Role == Input || c.Role == Output }

// isFlag reports whether the column ends episodes.
func (c Column) isFlag() bool {
	return c.Role == End || c.Role == Output && c.Name == experience.Terminated
}

// leftOut is why a column is ignored at the user's own wish.
const leftOut = "named in --ignore"

func (c Column) isLeftOut() bool { return c.Why == leftOut }

// columns holds one Column for each name of a header.
type columns []Column

// newColumns returns columns without roles, but for those that have no name.
func newColumns(header []string) columns {
	cs := make(columns, len(header))
	for i, name := range header {
		cs[i].Name = name
		if name == "" || strings.HasPrefix(name, "__index_level_") { // as pandas has it in Parquet
			cs[i] = Column{Name: fmt.Sprintf("column %d", i+1), Role: SetAside, Why: "no name, like a row index"}
		}
	}
	return cs
}

func (cs columns) names(role Role) []string {
	var names []string
	for _, c := range cs {
		if c.Role == role {
			names = append(names, c.Name)
		}
	}
	return names
}

// index returns that of the first column in a role, or -1.
func (cs columns) index(role Role) int {
	return slices.IndexFunc(cs, func(c Column) bool { return c.Role == role })
}

// first returns the name of the first column in a role, or "".
func (cs columns) first(role Role) string {
	if i := cs.index(role); i >= 0 {
		return cs[i].Name
	}
	return ""
}

// adopt gives their roles to the episodes and the clock that the stages have found.
func (cs columns) adopt(h table.Header) {
	if h.Episode >= 0 && cs.index(Episode) < 0 {
		cs[h.Episode] = Column{Name: cs[h.Episode].Name, Role: Episode}
	}
	if h.Time >= 0 && cs.index(Time) < 0 {
		cs[h.Time] = Column{Name: cs[h.Time].Name, Role: Time}
	}
}

// pick gives a role that only one column can have to the free column whose name best implies it,
// unless the role is taken.
func (cs columns) pick(role Role) {
	best, bestRank := -1, 0
	for i, c := range cs {
		if c.Role == role {
			return
		}
		if implied, rank := defaultRole(c.Name); c.Role == "" && implied == role && (best < 0 || rank < bestRank) {
			best, bestRank = i, rank
		}
	}
	if best >= 0 {
		cs[best].Role = role
	}
}

// markEnds finds the flags that are not learned. They still end episodes, unless the user left them out.
func (cs columns) markEnds() {
	for i, c := range cs {
		if name := table.Key(c.Name); c.Role == Ignored && !c.isLeftOut() && (name == table.Truncated || name == experience.Terminated) {
			cs[i] = Column{Name: c.Name, Role: End}
		}
	}
}

// checkDistinct refuses a name that two columns share, unless neither is read.
func (cs columns) checkDistinct(t *input) error {
	isRead := func(c Column) bool { return c.Role != Ignored && c.Role != SetAside }
	seen := map[string]int{}
	for i, c := range cs {
		if j, ok := seen[table.Key(c.Name)]; ok && (isRead(c) || isRead(cs[j])) {
			return t.Errorf(t.header.Line, "columns %d and %d are both named %s (letter case aside); rename one", j+1, i+1, table.Quote(c.Name))
		}
		seen[table.Key(c.Name)] = i
	}
	return nil
}

func (cs columns) layout() experience.Layout {
	layout := experience.Layout{Inputs: cs.names(Input), Outputs: cs.names(Output), Episode: cs.first(Episode), Time: cs.first(Time)}
	for _, c := range cs {
		if c.Numbers {
			layout.Numbers = append(layout.Numbers, c.Name)
		}
		if c.Ids {
			layout.Ids = append(layout.Ids, c.Name)
		}
		if c.Discrete {
			layout.Discrete = append(layout.Discrete, c.Name)
		}
		if c.isLeftOut() {
			layout.Ignored = append(layout.Ignored, c.Name)
		}
	}
	return layout
}
