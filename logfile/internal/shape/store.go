package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/table"
)

// maxSeries is listed in docs/limits.md.
const maxSeries = 100_000

// A store keeps the samples of whole tables, since their tags and their order show only at the end.
type store struct {
	all   []*series
	bytes int
}

// read takes in a table.
func (st *store) read(log *table.Log, f *form, rows table.Source) error {
	known := map[label]*series{}
	var untimed, firstUntimed int
	var days dayCounter
	err := each(rows, func(r table.Row) error {
		if !r.Time.Known() {
			untimed++
			firstUntimed = cmp.Or(firstUntimed, r.Line)
			return nil
		}
		if r.Redated {
			for _, s := range known {
				s.redated = r.Line
			}
		}
		f.samples(r, func(l label, value string) {
			s := known[l]
			if s == nil {
				s = &series{label: label{strings.Clone(l.device), strings.Clone(l.tag), l.attribute}}
				known[s.label], st.all = s, append(st.all, s)
			}
			if r.Time.Clock == experience.TimeOfDay {
				st.bytes += s.add(days.count(r.Time, s.count == 0), r.Line, value)
			} else {
				st.bytes += s.add(r.Time, r.Line, value)
			}
		})
		if len(st.all) > maxSeries {
			return log.Errorf(r.Line, "there are more tags than the limit of %d, counted for each device; export fewer", maxSeries)
		} else if st.bytes > maxPackedBytes {
			return tooLarge(log, r.Line)
		}
		return nil
	})
	if untimed > 0 {
		log.Notef(firstUntimed, "a row without a time that can be read has no place among the steps, and is passed over (%d in all)", untimed)
	}
	return err
}

// A dayCounter makes times of day run on past midnight.
type dayCounter struct{ latest, passed float64 }

func (d *dayCounter) count(t experience.Time, newTag bool) experience.Time {
	const day = 24 * 60 * 60
	if newTag && t.Seconds < d.latest {
		d.passed = 0
	} else if t.Seconds < d.latest-day/2 {
		d.passed += day
	}
	d.latest = t.Seconds
	t.Seconds += d.passed
	return t
}

// steps returns the stored samples as a table. Devices that have the same tags are its episodes.
func (st *store) steps(log *table.Log, f *form) (table.Source, error) {
	all := slices.DeleteFunc(st.all, func(s *series) bool { // such as a tag's unit
		return s.tag != "" && s.attribute != "" && !s.varies && !modelHas(log, s.name(false))
	})
	if f.tag >= 0 && shareOf(all, func(s *series) bool { return s.back > s.forward }) > 0.5 {
		slices.SortStableFunc(all, func(a, b *series) int { return b.last.line - a.last.line })
	}
	episodes, withDevice := f.placeDevices(log, all)
	h := f.stepHeader(episodes)
	columns := map[string]int{}
	for _, s := range all {
		if 4*s.clashes > s.count && s.clashes >= experience.FewestIntervals && len(f.others) > 0 && f.tag >= 0 {
			return nil, log.Errorf(s.last.line, "%s has several values at one time, so another column may tell devices apart; name it in --episode", table.Quote(s.name(false)))
		}
		name := s.name(withDevice)
		key := table.Key(name)
		if columns[key] == 0 {
			columns[key], h.Names = len(h.Names), append(h.Names, name)
		}
		s.column = columns[key]
		if other := h.Names[s.column]; other != name {
			return nil, log.Errorf(s.last.line, "the tags %s and %s differ only in letter case; spell them alike if they are one, or else rename one", table.Quote(other), table.Quote(name))
		}
		if episodes {
			s.episode = s.device
		}
		s.sort()
	}
	if len(h.Names) > format.MaxColumns {
		return nil, log.Errorf(0, "there are more tags than the limit of %d columns; export fewer", format.MaxColumns)
	}
	if log.Known != nil && len(table.Absent(log.Known.Columns(), h.Names)) < len(log.Known.Columns()) {
		h.Names = append(h.Names, table.Absent(log.Known.Columns(), h.Names)...) // a tag may have had nothing to say
	}
	g := f.newGatherer(log, h, merge(all))
	for _, s := range all {
		for c := s.cursor(); c.advance() && g.study(c.sample()); {
		}
	}
	return g.source(), nil
}

// placeDevices tells whether devices are episodes, or else are needed in the names of columns.
func (f *form) placeDevices(log *table.Log, all []*series) (episodes, inNames bool) {
	devices, tags, pairs := map[string]bool{}, map[string]bool{}, map[label]bool{}
	for _, s := range all {
		devices[s.device], tags[s.name(false)], pairs[s.label] = true, true, true
	}
	switch {
	case f.header.Episode >= 0:
		return true, false
	case log.Known != nil && slices.ContainsFunc(all, func(s *series) bool { return s.device != "" && modelHas(log, s.name(true)) }):
		return false, true
	case len(pairs) == len(tags):
		return false, false
	}
	alike := len(tags) > 1 && 4*len(pairs) > 3*len(devices)*len(tags)
	episodes = len(f.devices) > 0 && (log.Known != nil || alike)
	return episodes, !episodes
}

// stepHeader returns a header that has only the clock, and perhaps the episodes.
func (f *form) stepHeader(episodes bool) table.Header {
	from := f.header
	h := table.Header{Names: []string{from.Names[from.Time]}, Line: from.Line, Episode: -1, Dial: from.Dial, Gathered: true}
	if f.tag >= 0 {
		h.Shape.Tag = from.Names[f.tag]
	}
	if len(f.values) == 1 {
		h.Shape.Value = from.Names[f.values[0]]
	}
	if episodes {
		h.Episode, h.Names = 1, append(h.Names, from.Names[f.devices[len(f.devices)-1]])
	}
	return h
}
