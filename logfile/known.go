package logfile

import (
	"slices"

	"github.com/piaget/piaget/experience"
)

// needed returns the columns that a log must have. One whose episodes only ever stop has no use for terminated.
func needed(layout experience.Layout) []string {
	if len(layout.Outputs) == 1 {
		return layout.Columns()
	}
	return slices.DeleteFunc(layout.Columns(), func(name string) bool { return name == experience.Terminated })
}

// optional returns the columns that are read if a log has them.
func optional(layout experience.Layout) []string {
	names := []string{experience.Terminated, truncated, layout.Episode, layout.Time}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// match gives each column of a log the role that a known layout has for its name, and others none.
// If a column is missing, the error says why it is needed.
func match(t *table, layout experience.Layout, why string) (columns, error) {
	if missing := absent(needed(layout), t.header.cells); len(missing) > 0 {
		if hint := t.separatorHint(); hint != "" {
			return nil, t.errorf(t.header.line, "the header lacks %s%s: %s", list(missing), why, hint)
		}
		return nil, t.errorf(t.header.line, "the header lacks %s%s; add or rename a column (it has %s)",
			list(missing), why, list(t.header.cells))
	}
	known := map[string]Column{
		key(layout.Time):    {Name: layout.Time, Role: Time},
		key(layout.Episode): {Name: layout.Episode, Role: Episode},
	}
	for _, name := range layout.Ignored {
		known[key(name)] = Column{Name: name, Role: Ignored, Why: leftOut}
	}
	for _, name := range layout.Inputs {
		known[key(name)] = Column{Name: name, Role: Input}
	}
	for _, name := range layout.Outputs {
		known[key(name)] = Column{Name: name, Role: Output}
	}
	for _, name := range layout.Columns() {
		c := known[key(name)]
		c.Numbers = slices.Contains(layout.Numbers, name)
		c.Discrete = slices.Contains(layout.Discrete, name)
		known[key(name)] = c
	}

	cs := newColumns(t.header.cells)
	for i, c := range cs {
		if same, ok := known[key(c.Name)]; ok && c.Role == "" {
			cs[i] = same
		}
	}
	return cs, nil
}

// readAsSteps finds the episodes, the clock and the ends among the columns that [match] left.
func (cs columns) readAsSteps(t *table, layout experience.Layout) {
	if cs.pick(Episode) {
		t.notef(0, "rows are grouped into episodes by %s, a column that the model was learned without", quote(cs.first(Episode)))
	} else if layout.Episode != "" && cs.first(Episode) == "" {
		t.notef(0, "there is no column %s, so the rows are read as one episode", quote(layout.Episode))
	}
	if slices.Contains(layout.Outputs, experience.Terminated) && !slices.Contains(cs.names(Output), experience.Terminated) {
		t.notef(0, "there is no column %s, so it is read as missing", quote(experience.Terminated))
	}
	cs.findLaterClock(t, layout.Time)
	cs.ignoreRest("not in the model")
	cs.markEnds()
}

func (cs columns) ignoreRest(why string) {
	for i, c := range cs {
		if c.Role == "" {
			cs[i].Role, cs[i].Why = Ignored, why
		}
	}
}

// Check returns an error if the options ask for another reading of the log than this one.
// It is for a reader from [OpenAs], whose layout the options cannot change. All they can do is keep a
// column that has yet to begin from being taken for a measurement.
func (r *Reader) Check(options Options) error {
	const remedy = "leave the option out, since a model remembers its columns, or learn a new model"
	t := r.rows.table
	if options.SeenBefore && !r.rows.layout.SeenBefore {
		return t.errorf(0, "the model was learned without --seen-before; %s", remedy)
	}
	claims, err := options.claims(t)
	if err != nil {
		return err
	}
	lists := map[Role][]string{Input: options.Inputs, Output: options.Outputs}
	for i, c := range r.rows.columns {
		claim := claims[i]
		// A glob gives way to a default name, and passes over what was set aside.
		binds := claim.strength > byDefault || claim.strength == byGlob && c.isLearned() && !hasMeaning(c.Name)
		if binds && claim.role != c.Role {
			return t.errorf(0, "%s names column %s, whose role in the model is %q; %s", claim.flag, quote(c.Name), c.Role, remedy)
		}
		if len(lists[c.Role]) > 0 && claim.role != c.Role {
			return t.errorf(0, "--%ss lacks the model's %[1]s %s; %s", c.Role, quote(c.Name), remedy)
		}
	}
	discrete, err := options.discrete(t, r.rows.columns)
	for _, i := range discrete {
		if c := r.rows.columns[i]; c.Numbers && !c.Discrete {
			return t.errorf(0, "the model was learned without %s in --discrete; %s", quote(c.Name), remedy)
		}
		r.rows.columns[i].Discrete = true
	}
	return err
}
