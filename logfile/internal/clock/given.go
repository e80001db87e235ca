package clock

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// counts are the time formats of numbers.
var counts = map[string]spelling{
	"unix": unix(1), "unix-ms": unix(1e3), "unix-us": unix(1e6), "unix-ns": unix(1e9), "excel": serialDays,
	"s": elapsed(1), "ms": elapsed(1e3), "us": elapsed(1e6), "ns": elapsed(1e9), "min": elapsed(1. / 60), "h": elapsed(1. / secondsAnHour),
}

// strftime makes a layout of a format. [time.Parse] takes a fraction after any seconds, and [cutZone] any zone's name.
var strftime = strings.NewReplacer(
	"%Y", "2006", "%y", "06", "%m", "1", "%-m", "1", "%b", "Jan", "%B", "January", "_%d", "_02", "%d", "2", "%-d", "2", "%e", "_2", "%j", "002",
	"%a", "Mon", "%A", "Monday", "%H", "15", "%-H", "15", "%I", "3", "%-I", "3", "%p", "PM", "%M", "04", "%S", "05", ".%f", "", ",%f", "",
	"%:z", "Z07:00", "%z", "Z0700", " %Z", "", "%Z", "", "%F", "2006-1-2", "%T", "15:04:05", "%R", "15:04",
)

// givenSpelling returns the spelling that a user's format stands for. It may be a layout already.
func givenSpelling(format string) (spelling, error) {
	if s, ok := counts[strings.ToLower(format)]; ok {
		return s, nil
	}
	layout := strftime.Replace(format)
	if layout == format && !strings.Contains(layout, "06") || strings.Contains(layout, "%") {
		return spelling{}, fmt.Errorf("--time-format %s is not understood; write it as for strftime, as in '%%d/%%m/%%Y %%H:%%M:%%S', or give one of %s",
			table.Quote(format), strings.Join(slices.Sorted(maps.Keys(counts)), ", "))
	}
	s := newSpelling(layout, 0)
	s.other, s.given = "", true
	return s, nil
}

// Matcher returns a test for the cells that have a user's format.
func Matcher(format string, marks *cell.Marks) (func(text string) bool, error) {
	s, err := givenSpelling(format)
	return func(text string) bool { return s.read(text, false, marks).Known() }, err
}

// Follow makes a format, which [Matcher] has accepted, the column's spelling.
func (p *Parser) Follow(format string) {
	p.usual, _ = givenSpelling(format)
	p.monthFirst = strings.Index(format, "%m") < strings.Index(format, "%d") && !strings.HasPrefix(format, "%Y")
	p.settled, p.plain = true, true
}

// KeepNumbers has a clock that counts fractions of a second keep that unit.
func (p *Parser) KeepNumbers() {
	if p.usual.scale > 1 {
		p.usual = elapsed(1)
	}
}

// timeInUnits matches names such as Time (ms) and elapsed_s.
var timeInUnits = regexp.MustCompile(`^(?:elapsed[ _]?)?(?:time(?:stamp)?|t|zeit|elapsed)[ _/]*[ _/(\[](ns|us|ms|s|min|h)(?:ec|econds|ecs)?[)\]]?$`)

// CountIn takes plain numbers to be in the unit that their column's name states, if it states one.
func (p *Parser) CountIn(name string) (stated bool) {
	parts := timeInUnits.FindStringSubmatch(table.Key(name))
	if parts != nil && p.usual == elapsed(1) {
		p.usual = counts[parts[1]]
	}
	return parts != nil
}
