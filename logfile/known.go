package logfile

import "github.com/piaget/piaget/experience"

// match gives each column of a log the role that a known layout has for its name.
func match(t *table, layout experience.Layout) (columns, error) {
	if missing := absent(layout.Columns(), t.header.cells); len(missing) > 0 {
		return nil, t.errorf(t.header.line, "the header lacks %s, which the model uses; add or rename a column (it has %s)",
			list(missing), list(t.header.cells))
	}
	known := map[string]Column{
		key(layout.Time):    {Name: layout.Time, Role: Time},
		key(layout.Episode): {Name: layout.Episode, Role: Episode},
	}
	for _, name := range layout.Inputs {
		known[key(name)] = Column{Name: name, Role: Input}
	}
	for _, name := range layout.Outputs {
		known[key(name)] = Column{Name: name, Role: Output}
	}
	for _, name := range layout.Numbers {
		if c := known[key(name)]; c.isLearned() {
			c.Numbers = true
			known[key(name)] = c
		}
	}

	cs := newColumns(t.header.cells)
	for i, c := range cs {
		if same, ok := known[key(c.Name)]; ok && c.Role == "" {
			cs[i] = same
		}
	}
	if cs.pick(Episode) {
		t.notef(0, "rows are grouped into episodes by %s, a column that the model was learned without", quote(cs.first(Episode)))
	} else if layout.Episode != "" && cs.first(Episode) == "" {
		t.notef(0, "there is no column %s, so the rows are read as one episode", quote(layout.Episode))
	}
	cs.pick(Time)
	for i, c := range cs {
		if c.Role == "" {
			cs[i].Role, cs[i].Why = Ignored, "not in the model"
		}
	}
	cs.markEnds()
	return cs, cs.checkDistinct(t)
}
