package logfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// Options choose the roles of a log's columns. The zero value goes by the columns' names.
// Names match in any letter case.
type Options struct {
	// Inputs, Outputs and Ignore hold names or globs. A column named exactly is never set aside.
	Inputs, Outputs, Ignore []string
	// Discrete holds names or globs of columns whose numbers are codes, and never measurements.
	Discrete []string
	// Episode and Time hold one name each.
	Episode, Time string
	// Text says that the log is plain text, even if it looks like a table.
	Text bool
	// EpisodePattern is a regular expression that finds the episode in each line of a text log: its first group, or all of it.
	EpisodePattern string
	// Tag and Value name the columns of a log with a row for each tag, where their names do not show it.
	Tag, Value string
	// Hold has names or globs of columns in which an empty cell means no change, and NoHold of those in which
	// it means no value. Of other columns the log tells.
	Hold, NoHold []string
	// SeenBefore says that a row's sensors were read before its action.
	SeenBefore bool
	// Period keeps only the rows of some times, and Except leaves out those of others. Nothing is
	// predicted across what is left out, and it counts as no gap.
	Period Period
	Except []Period

	// TimeFormat tells how the clock is written: as for strftime, or as unix, unix-ms, unix-us, unix-ns or excel,
	// or as the unit of a clock with no date: ns, us, ms, s, min or h.
	TimeFormat string
	// Missing holds the cells that stand for no value, such as -9999.
	Missing []string
	// Sheet names the sheet to read in a workbook.
	Sheet string
}

// A strength settles which of two claims on a column holds, so that a broad glob can have exceptions.
type strength int

const (
	unclaimed strength = iota
	byGlob
	byDefault
	byIgnoreGlob
	byName
)

// A claim is an option's wish to give a column a role.
type claim struct {
	role     Role
	flag     string
	strength strength
}

// claimed gives the roles that the options state firmly. What it returns beside an error follows the other options.
func (o Options) claimed(t *input) (columns, []claim, error) {
	claims, err := o.claims(t)
	for _, i := range recordedSensors(t) {
		if claims[i].strength == unclaimed && len(o.Outputs) == 0 {
			claims[i] = claim{role: Output, strength: byName}
		}
	}
	cs := newColumns(t.header.Names)
	for i, c := range claims {
		if c.strength > byDefault {
			cs[i].Role = c.role
		}
		if c.role == Ignored {
			cs[i].Why = leftOut
		}
	}
	return cs, claims, err
}

// assign is [Options.claimed] for all columns, given how many inputs follow the first in a recording.
func (o Options) assign(t *input, recorded int) (columns, []claim, error) {
	cs, claims, unmatched := o.claimed(t)
	cs.adopt(t.header)
	for i := range cs {
		c := &cs[i]
		switch implied, _ := defaultRole(c.Name); {
		case c.Role != "":
		case len(o.Inputs) == 0 && (implied == Input || i > 0 && i <= recorded && !o.SeenBefore):
			c.Role = Input
		case implied == End:
			c.Role = End
		case implied == Time:
			c.Role, c.Why = Ignored, "another time column"
		case claims[i].strength == byGlob:
			c.Role = claims[i].role
		case len(o.Outputs) > 0:
			c.Role, c.Why = Ignored, "not named in --outputs"
		default:
			c.Role = Output
		}
		if c.Role == Output && isOutcome(table.Key(c.Name)) {
			c.Name = table.Key(c.Name)
		}
		if c.Role == Output && o.SeenBefore && isDone(c.Name, t.header.Names) {
			c.Name = experience.Terminated
		}
	}
	cs.markEnds()
	discrete, err := o.discrete(t, cs)
	for _, i := range discrete {
		cs[i].Discrete = true
	}
	return cs, claims, cmp.Or(unmatched, err, cs.checkDistinct(t))
}

// noteEpisodes tells of outputs that by their names could group the rows as well.
func (o Options) noteEpisodes(t *input, cs columns, claims []claim) {
	for i, c := range cs {
		if implied, _ := defaultRole(c.Name); implied == Episode && c.Role == Output && claims[i].strength == unclaimed && o.Episode == "" {
			t.Notef(0, "rows are grouped by %s, not by %s; choose with --episode", table.Quote(cs.first(Episode)), table.Quote(c.Name))
		}
	}
}

// discrete returns the inputs and outputs that are to be discrete.
func (o Options) discrete(t *input, cs columns) (indexes []int, err error) {
	claims := make([]claim, len(cs))
	for _, pattern := range o.Discrete {
		if err := (claim{flag: "--discrete", strength: byGlob}).stake(t, claims, pattern); err != nil {
			return nil, err
		}
	}
	for i, c := range cs {
		if claims[i].strength != unclaimed && c.isLearned() {
			indexes = append(indexes, i)
		} else if claims[i].strength == byName {
			return nil, t.Errorf(t.header.Line, "--discrete names column %s, which is not learned (its role is %q); leave it out", table.Quote(c.Name), c.Role)
		}
	}
	return indexes, nil
}

// claims returns the strongest claim on each column, and the first error among the options.
func (o Options) claims(t *input) (claims []claim, err error) {
	claims = make([]claim, len(t.header.Names))
	// Ignore comes first, so that it can settle a clash between two globs.
	for _, option := range []struct {
		claim
		patterns []string
	}{
		{claim{Ignored, "--ignore", byIgnoreGlob}, o.Ignore},
		{claim{Episode, "--episode", unclaimed}, []string{o.Episode}},
		{claim{Time, "--time", unclaimed}, []string{o.Time}},
		{claim{Input, "--inputs", byGlob}, o.Inputs},
		{claim{Output, "--outputs", byGlob}, o.Outputs},
	} {
		for _, pattern := range option.patterns {
			err = cmp.Or(err, option.stake(t, claims, pattern))
		}
	}
	for _, pattern := range o.Hold {
		err = cmp.Or(err, claim{flag: "--hold", strength: byGlob}.stake(t, make([]claim, len(claims)), pattern))
	}
	for _, pattern := range o.NoHold {
		err = cmp.Or(err, claim{flag: "--no-hold", strength: byGlob}.stake(t, make([]claim, len(claims)), pattern))
	}
	return claims, err
}

// stake makes the claim on the columns that a pattern matches. It is a name if any column has it,
// and otherwise a glob of the claim's strength, if it has any.
func (c claim) stake(t *input, claims []claim, pattern string) error {
	if strings.TrimSpace(pattern) == "" {
		return nil
	}
	names := t.header.Names
	matches := func(name string) bool { return table.Key(name) == table.Key(pattern) }
	if slices.ContainsFunc(names, matches) {
		c.strength = byName
	} else if c.strength != unclaimed {
		matches = func(name string) bool { return name != "" && matchesGlob(pattern, name) }
	}
	if !slices.ContainsFunc(names, matches) {
		return t.Errorf(t.header.Line, "%s %s matches no column; choose from %s", c.flag, table.Quote(pattern), table.List(names))
	}
	for i, held := range claims {
		if !matches(names[i]) || held.strength > c.strength {
			continue
		}
		if held.strength == c.strength && held.role != c.role {
			return t.Errorf(t.header.Line, "column %s is in both %s and %s; leave it out of one", table.Quote(names[i]), held.flag, c.flag)
		}
		claims[i] = c
	}
	return nil
}
