package logfile

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/table"
)

// needed returns the columns that a log must have. One whose episodes only ever stop has no use for terminated,
// and no rule goes by a constant.
func needed(layout experience.Layout) []string {
	spare := func(name string) bool { return name == experience.Terminated || slices.Contains(layout.Constant, name) }
	if !slices.ContainsFunc(layout.Outputs, func(name string) bool { return !spare(name) }) {
		return layout.Columns()
	}
	return slices.DeleteFunc(layout.Columns(), spare)
}

// optional returns the columns that are read if a log has them.
func optional(layout experience.Layout) []string {
	names := append([]string{experience.Terminated, table.Truncated, layout.Episode, layout.Time}, layout.Constant...)
	if layout.SeenBefore {
		names = append(names, done)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// checkNeeded refuses a log that lacks one of a layout's columns, and says why it is needed.
func checkNeeded(t *input, layout experience.Layout, why string) error {
	missing := table.Absent(needed(layout), t.header.Names)
	if len(missing) == 0 {
		return nil
	}
	if hint := format.SeparatorHint(t.header.Names); hint != "" {
		return t.Errorf(t.header.Line, "the header lacks %s%s: %s", table.List(missing), why, hint)
	}
	return t.Errorf(t.header.Line, "the header lacks %s%s; add or rename a column (it has %s)", table.List(missing), why, table.List(t.header.Names))
}

// match gives each column of a log the role that a known layout has for its name, and others none.
func match(h table.Header, layout experience.Layout) columns {
	known := map[string]Column{
		table.Key(layout.Time):    {Name: layout.Time, Role: Time},
		table.Key(layout.Episode): {Name: layout.Episode, Role: Episode},
	}
	for _, name := range layout.Ignored {
		known[table.Key(name)] = Column{Name: name, Role: Ignored, Why: leftOut}
	}
	for _, name := range layout.Inputs {
		known[table.Key(name)] = Column{Name: name, Role: Input}
	}
	for _, name := range layout.Outputs {
		known[table.Key(name)] = Column{Name: name, Role: Output}
	}
	for _, name := range layout.Columns() {
		c := known[table.Key(name)]
		c.Numbers = slices.Contains(layout.Numbers, name)
		c.Ids = slices.Contains(layout.Ids, name)
		c.Discrete = slices.Contains(layout.Discrete, name)
		known[table.Key(name)] = c
	}

	cs := newColumns(h.Names)
	for i, c := range cs {
		if same, ok := known[table.Key(c.Name)]; ok && c.Role == "" {
			cs[i] = same
		} else if end, ok := known[experience.Terminated]; ok && c.Role == "" && layout.SeenBefore && isDone(c.Name, h.Names) {
			cs[i] = end
		}
	}
	return cs
}

// readAsSteps gives roles to the columns that [match] left, and tells where they differ from the model's.
func (cs columns) readAsSteps(t *input, layout experience.Layout) {
	grouped := cs.index(Episode) >= 0
	if i := cs.index(Time); i >= 0 && i != t.header.Time && t.header.Time >= 0 {
		cs[i] = Column{Name: layout.Time, Role: Ignored, Why: "not in the first row"}
	}
	cs.adopt(t.header)
	if !grouped && cs.index(Episode) >= 0 {
		t.Notef(0, "rows are grouped into episodes by %s, a column that the model was learned without", table.Quote(cs.first(Episode)))
	} else if layout.Episode != "" && cs.first(Episode) == "" {
		t.Notef(0, "there is no column %s, so the rows are read as one episode", table.Quote(layout.Episode))
	}
	if slices.Contains(layout.Outputs, experience.Terminated) && !slices.Contains(cs.names(Output), experience.Terminated) {
		t.Notef(0, "there is no column %s, so it is read as missing", table.Quote(experience.Terminated))
	}
	if lacking := table.Absent(layout.Constant, t.header.Names); len(lacking) > 0 {
		t.Notef(0, "the log lacks %s, which never varied in training, and is read without", table.List(lacking))
	}
	switch found := cs.first(Time); {
	case layout.Time == "":
	case found == "":
		t.Notef(0, "there is no time column %s, so missing rows and rows out of order go unnoticed", table.Quote(layout.Time))
	case found != layout.Time:
		t.Notef(0, "there is no time column %s, so the times are taken from %s", table.Quote(layout.Time), table.Quote(found))
	}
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
	t := r.rows.in
	if options.SeenBefore && !r.rows.layout.SeenBefore {
		return t.Errorf(0, "the model was learned without --seen-before; %s", remedy)
	}
	claims, err := options.claims(t)
	if err != nil {
		return err
	}
	lists := map[Role][]string{Input: options.Inputs, Output: options.Outputs}
	for i, c := range r.rows.columns {
		claim := claims[i]
		// A glob gives way to a default name, and passes over what was set aside.
		binds := claim.strength > byDefault || claim.strength == byGlob && c.isLearned() && !table.HasMeaning(c.Name)
		if binds && claim.role != c.Role {
			return t.Errorf(0, "%s names column %s, whose role in the model is %q; %s", claim.flag, table.Quote(c.Name), c.Role, remedy)
		}
		if len(lists[c.Role]) > 0 && claim.role != c.Role {
			return t.Errorf(0, "--%ss lacks the model's %[1]s %s; %s", c.Role, table.Quote(c.Name), remedy)
		}
	}
	discrete, err := options.discrete(t, r.rows.columns)
	for _, i := range discrete {
		if c := r.rows.columns[i]; c.Numbers && !c.Discrete {
			return t.Errorf(0, "the model was learned without %s in --discrete; %s", table.Quote(c.Name), remedy)
		}
		r.rows.columns[i].Discrete = true
	}
	return err
}
