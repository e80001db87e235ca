package textlog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// Limits, which are listed in docs/limits.md.
const (
	headerLines = 2000   // that the time and the header are told from
	studiedRows = 20_000 // that the columns and the episodes are told from
	MostColumns = 24     // of values
)

// A Wish is what the user has said of a log.
type Wish struct {
	// Episode names a column, and EpisodePattern is a regular expression. At most one is given.
	Episode, EpisodePattern string
	TimeFormat              string
	// Placed reports whether the user has given a column a role.
	Placed func(name string) bool
}

// A Study is what [Learn] finds.
type Study struct {
	Format *experience.TextFormat
	// Episode names the column that groups lines, or is "".
	Episode string
	// LeftOut has the names of the values for which no column was left.
	LeftOut []string
}

// Learn works out a log's format from its first lines, followed by any sample of the others. None of them is empty.
func Learn(lines []string, w Wish) Study {
	s := &splitter{TextFormat: findFrame(spread(lines, headerLines), w.TimeFormat)}
	var m miner
	for _, line := range lines {
		if s.split(line) {
			m.add(s.message)
		}
	}
	s.Templates = m.templates()
	c := newCensus(s, lines[:min(len(lines), studiedRows)])
	c.unite()
	episode := c.names[table.Key(w.Episode)]
	if w.Episode == "" && w.EpisodePattern == "" {
		episode = c.findEpisode(w.Placed)
	}
	study := Study{Format: &s.TextFormat}
	study.chooseColumns(c, episode, w)
	study.Format = new(*study.Format)
	return study
}

// spread returns up to so many lines, from all over.
func spread(lines []string, most int) (some []string) {
	n := min(len(lines), most)
	for i := range n {
		some = append(some, lines[i*len(lines)/n])
	}
	return some
}

// findFrame finds all of a format that is not in the messages.
func findFrame(lines []string, timeFormat string) (f experience.TextFormat) {
	f.Stamp = chooseStamp(lines, timeFormat)
	var entries, befores, afters []string
	for _, line := range lines {
		s, stamped := findStamp(line, f.Stamp)
		if !stamped && f.Stamp != "" {
			continue
		}
		entries = append(entries, line)
		before, after := around(line, s)
		if strings.TrimSpace(after) != "" && !(isKeyed(line, s) && endsInPairs(line)) {
			befores, afters = append(befores, before), append(afters, after)
		}
	}
	f.Pairs = share(entries, endsInPairs) > 0.6
	f.Before, f.After = findBefore(befores), findAfter(afters)
	return f
}

// A census has the values of a log's first rows.
type census struct {
	events  []string // of each row
	columns []*column
	names   map[string]*column
}

// A column has a cell for each row that has one of its names.
type column struct {
	name  string
	cells map[int]string
	ids   map[string]bool // the different cells
}

func newCensus(s *splitter, lines []string) *census {
	c := &census{names: map[string]*column{}}
	var templates node
	for _, template := range s.Templates {
		templates.insert(template)
	}
	for _, line := range lines {
		if !s.split(line) {
			continue
		}
		event := s.event(&templates)
		for _, v := range s.values {
			if v.text == "" || c.names[v.name] == nil && len(c.names) == mostNames {
				continue
			} else if c.names[v.name] == nil {
				c.names[v.name] = &column{name: v.name, cells: map[int]string{}, ids: map[string]bool{}}
			}
			c.names[v.name].cells[len(c.events)] = v.text
			c.names[v.name].ids[v.text] = true
		}
		c.events = append(c.events, event)
	}
	c.columns = slices.SortedFunc(maps.Values(c.names), fullestFirst)
	return c
}

func fullestFirst(a, b *column) int {
	return cmp.Or(len(b.cells)-len(a.cells), strings.Compare(a.name, b.name))
}

// unite makes one column of those that hold the same ids in different rows, as in "order 1017 placed" and "paid for 1017".
func (c *census) unite() {
	const compared = 4 * MostColumns
	var kept []*column
	for n, next := range c.columns {
		i := -1
		if n < compared {
			i = slices.IndexFunc(kept, next.continues)
		}
		if i < 0 {
			kept = append(kept, next)
			continue
		}
		maps.Copy(kept[i].cells, next.cells)
		maps.Copy(kept[i].ids, next.ids)
		c.names[next.name] = kept[i]
	}
	slices.SortFunc(kept, fullestFirst)
	c.columns = kept
}

// continues reports whether a column's ids are mostly those of another, in nearby rows that the other leaves empty.
func (c *column) continues(other *column) bool {
	const fewestIDs, shortestID = 3, 3
	shared := 0
	for id := range c.ids {
		if other.ids[id] && len(id) >= shortestID {
			shared++
		}
	}
	if shared < fewestIDs || 4*shared < 3*len(c.ids) {
		return false
	}
	for row := range c.cells {
		if other.cells[row] != "" {
			return false
		}
	}
	return true
}

// chooseColumns keeps the episode's, those that the user names, and the fullest of the others.
func (s *Study) chooseColumns(c *census, episode *column, w Wish) {
	f := s.Format
	f.Names, f.EpisodePattern = map[string]string{}, w.EpisodePattern
	if w.EpisodePattern != "" {
		s.Episode = PatternColumn
	} else if episode != nil {
		s.Episode = cmp.Or(table.Key(w.Episode), episode.name)
	}
	titles := map[*column]string{}
	if s.Episode != "" {
		f.Columns, titles[episode] = []string{s.Episode}, s.Episode
	}
	for _, column := range c.columns {
		title := column.name
		for isReserved(title) || slices.Contains(f.Columns, title) || title != column.name && c.names[title] != nil {
			title += "_value"
		}
		switch {
		case column == episode:
		case len(f.Columns) < MostColumns || w.Placed(title):
			f.Columns, titles[column] = append(f.Columns, title), title
		default:
			s.LeftOut = append(s.LeftOut, title)
		}
	}
	for name, column := range c.names {
		if title := titles[column]; title != "" {
			f.Names[name] = title
		}
	}
}

// isReserved reports whether a word would give its column a role, which the message never meant.
func isReserved(name string) bool {
	return table.HasMeaning(name) || name == experience.Event || name == experience.Reward || name == experience.Terminated
}
