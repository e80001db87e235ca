package report

// Timelines as data, for web/viewer.js to draw.

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/numeric"
)

// A viewer is lanes over one axis, which the reader can zoom and pan.
type viewer struct {
	Caption string `json:"-"`
	// Axis is "rows", or else the kind of the Clock: "dates", "hours" or "numbers".
	Axis  string   `json:"axis"`
	Clock string   `json:"clock,omitempty"`
	Logs  []string `json:"logs,omitempty"`
	Whole track    `json:"whole"`
	// Shown is the number of lanes that are drawn at first.
	Shown  int                `json:"shown"`
	Levels map[string]numbers `json:"levels"`
	// Mixed says that the rows are of several episodes, and an incident's own rows only of one.
	Mixed     bool             `json:"mixed,omitempty"`
	Incidents []viewerIncident `json:"incidents,omitempty"`
}

// A track is a timeline by bucket.
type track struct {
	Width  int         `json:"width"`
	X      numbers     `json:"x"`
	Times  numbers     `json:"times"` // in seconds of local time
	Lines  []int       `json:"lines"`
	Logs   []int       `json:"logs"`
	Breaks []int       `json:"breaks"` // the buckets that follow a gap
	Lanes  []trackLane `json:"lanes"`
}

// A trackLane has either Values or Symbols.
type trackLane struct {
	Name       string `json:"name"`
	Hidden     bool   `json:"hidden,omitempty"`
	Measured   bool   `json:"measured,omitempty"`
	Values     *spans `json:"values,omitempty"`
	Allowed    *spans `json:"allowed,omitempty"`
	Departures *spans `json:"departures,omitempty"`
	// Shows has a bit for each of the Symbols.
	Symbols []string `json:"symbols,omitempty"`
	Shows   []uint32 `json:"shows,omitempty"`
	Faults  []int    `json:"faults"`
}

// spans lack their High ends where those are the Low ones.
type spans struct {
	Low  numbers `json:"low"`
	High numbers `json:"high,omitempty"`
}

// numbers are written as null where they are not finite.
type numbers []float64

func (n numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, x := range n {
		if i > 0 {
			text = append(text, ',')
		}
		if numeric.Finite(x) {
			text = append(text, numeric.Spell(x)...)
		} else {
			text = append(text, "null"...)
		}
	}
	return append(text, ']'), nil
}

func (v viewer) layout() (string, any, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(packer).Encode(v), packer.Close())
	// Base64 holds no markup, and escaping its plus signs would only lengthen it.
	return "viewer", map[string]any{"Caption": v.Caption, "Data": template.HTML(base64.StdEncoding.EncodeToString(packed.Bytes()))}, err
}

// x returns where a row lies on the axis.
func (v *viewer) x(p place) float64 {
	if v.Axis == "rows" {
		return float64(p.number)
	}
	return p.time.Seconds
}

func localSeconds(t experience.Time) float64 {
	if !t.Known() {
		return math.NaN()
	}
	return t.Seconds + float64(t.Offset)
}

// track returns some lanes of a timeline.
func (v *viewer) track(lanes []lane, t *timeline) track {
	k := track{Width: t.width, Breaks: []int{}, Lanes: []trackLane{}}
	for i, p := range t.places {
		k.X, k.Times = append(k.X, v.x(p)), append(k.Times, localSeconds(p.time))
		k.Lines, k.Logs = append(k.Lines, p.line), append(k.Logs, p.log)
		if i > 0 && (2*p.lost >= t.width || p.log != t.places[i-1].log) {
			k.Breaks = append(k.Breaks, i)
		}
	}
	for _, l := range lanes {
		k.Lanes = append(k.Lanes, l.track())
	}
	return k
}

func (l *lane) track() trackLane {
	k := trackLane{Name: readable(l.name), Hidden: l.hidden, Measured: l.measured, Faults: []int{}}
	for i, b := range l.buckets {
		if b.faulty {
			k.Faults = append(k.Faults, i)
		}
	}
	all := l.whole()
	if !l.measured && (all.values == nothing || len(l.symbols) <= mostBars && slices.ContainsFunc(l.symbols, isWord)) {
		k.Symbols, k.Shows = l.bars()
		return k
	}
	k.Values = l.spans(func(b bucket) span { return span{sevenDigits(b.values.low), sevenDigits(b.values.high)} })
	if all.allowed != nothing {
		k.Allowed = l.spans(func(b bucket) span { return b.allowed.rounded(b.allowed.half() / 10) })
		k.Departures = l.spans(func(b bucket) span { return b.departures.rounded(0.01) })
	}
	return k
}

func isWord(cell string) bool { return math.IsNaN(numeric.Parse(cell)) }

func sevenDigits(x float64) float64 {
	if math.Abs(x) >= 1e6 { // a meter's last digits are what moves
		return x
	}
	return numeric.Parse(strconv.FormatFloat(x, 'g', 7, 64))
}

func (l *lane) spans(of func(bucket) span) *spans {
	s, wide := &spans{}, false
	for _, b := range l.buckets {
		part := of(b)
		s.Low, s.High = append(s.Low, part.low), append(s.High, part.high)
		wide = wide || part.high > part.low
	}
	if !wide {
		s.High = nil
	}
	return s
}

// mostBars is the number of bars in a lane of symbols.
const mostBars = 7

// bars returns the commonest symbols in a steady order, and then one for all others, with those that each bucket shows.
func (l *lane) bars() (symbols []string, shows []uint32) {
	var own []int
	for v := range l.symbols {
		own = append(own, v)
	}
	if len(own) > mostBars && !l.hidden { // a sequence needs all its steps
		slices.SortStableFunc(own, func(a, b int) int { return l.counts[b] - l.counts[a] })
		own = own[:mostBars-1]
	}
	slices.SortFunc(own, func(a, b int) int {
		return cmp.Or(cmp.Compare(numeric.Parse(l.symbols[b]), numeric.Parse(l.symbols[a])), strings.Compare(l.symbols[a], l.symbols[b]))
	})
	for _, v := range own {
		symbols = append(symbols, shortened(l.symbols[v]))
	}
	if len(own) < len(l.counts) {
		symbols = append(symbols, "(others)")
	}
	for _, b := range l.buckets {
		bits := 0
		for bar, v := range own {
			bits |= numeric.Count(b.symbols&(1<<v) != 0) << bar
			b.symbols &^= 1 << v
		}
		shows = append(shows, uint32(bits|numeric.Count(b.symbols != 0)<<len(own)))
	}
	return symbols, shows
}
