package shape

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

// A Part is one of several files that may each hold some of a log's tags.
type Part struct {
	log  *table.Log
	rows *table.Buffer
	form *form // or nil, if it has no clock
	// tags are those in its head, which runs from one time to another.
	tags     []string
	from, to float64
	// unnamed says that its one column is called value, or the like.
	unnamed bool
}

// NewPart looks at the head of a table.
func (w Wish) NewPart(log *table.Log, source table.Source) *Part {
	h := source.Header()
	p := &Part{log: log, rows: table.Buffered(source), from: math.Inf(1), to: math.Inf(-1)}
	if h.Time < 0 || log.Notation.Text != nil || suitsModel(log, h) {
		return p
	}
	head, _ := glance(log, p.rows)
	p.form = w.findLong(log, h, head)
	if p.form == nil {
		p.form = w.wideForm(h, head)
		p.unnamed = len(p.form.others) == 1 && valueNames.has(h.Names[p.form.others[0]]) && len(head) > 0 && head[0].Time.Dated()
	}
	tags := map[string]bool{}
	for _, r := range head {
		p.form.samples(r, func(l label, _ string) { tags[l.name(false)] = true })
		if r.Time.Known() {
			p.from, p.to = min(p.from, r.Time.Seconds), max(p.to, r.Time.Seconds)
		}
	}
	p.tags = slices.Collect(maps.Keys(tags))
	return p
}

// Whole reports whether the file is a log by itself, whatever others there are.
func (p *Part) Whole() bool { return p.form == nil }

// Complements reports whether two files hold different tags.
func (p *Part) Complements(other *Part) bool {
	switch {
	case len(p.tags) == 0 || len(other.tags) == 0:
		return false
	case p.unnamed && other.unnamed:
		return p.stem() != other.stem() && min(p.to, other.to)-max(p.from, other.from) > min(p.to-p.from, other.to-other.from)/2
	}
	return len(table.Absent(p.tags, other.tags)) == len(p.tags)
}

// stem returns the file's name without its folder and its extension.
func (p *Part) stem() string {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(p.log.Name), ".gz"), ".zst")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Join makes one table of some files, by their times. A lone value is named after its file.
func Join(log *table.Log, parts []*Part) (table.Source, error) {
	var st store
	for _, p := range parts {
		if p.Whole() {
			return nil, p.log.Errorf(0, "the other files each hold some of the tags, and this one cannot be joined to them; it needs a clock, and tags of its own")
		}
		if p.unnamed {
			p.form.header.Names = slices.Clone(p.form.header.Names)
			p.form.header.Names[p.form.others[0]] = p.stem()
		}
		if err := st.read(p.log, p.form, p.rows); err != nil {
			return nil, err
		}
		log.Notes = append(log.Notes, p.log.Notes...)
	}
	log.Marks = parts[0].log.Marks
	log.Notef(0, "the files hold different columns, and are joined by their times")
	if err := checkJoinable(log, st.all); err != nil {
		return nil, err
	}
	return st.steps(log, parts[0].form)
}

// checkJoinable refuses series whose clocks cannot be compared, or of which no two columns share any time.
func checkJoinable(log *table.Log, all []*series) error {
	from, to := map[string]float64{}, map[string]float64{}
	for _, s := range all {
		if s.last.time.Clock != all[0].last.time.Clock {
			return log.Errorf(0, "the times of %s and %s cannot be compared, since only one has a zone or a date; export them alike",
				table.Quote(all[0].name(false)), table.Quote(s.name(false)))
		}
		name, c := s.name(false), s.cursor()
		c.advance()
		if _, ok := from[name]; !ok {
			from[name], to[name] = math.Inf(1), math.Inf(-1)
		}
		from[name] = min(from[name], c.row.Time.Seconds, s.last.time.Seconds)
		to[name] = max(to[name], c.row.Time.Seconds, s.last.time.Seconds)
	}
	names := slices.SortedFunc(maps.Keys(from), func(a, b string) int { return cmp.Or(cmp.Compare(from[a], from[b]), cmp.Compare(a, b)) })
	for i := 1; i < len(names); i++ {
		if from[names[i]] <= to[names[i-1]] || from[names[i-1]] == to[names[i-1]] { // a lone value may stand
			return nil
		}
	}
	return log.Errorf(0, "the files hold different columns, but share no time to be joined on; export the same period of each, or if they follow one another give their columns the same names")
}
