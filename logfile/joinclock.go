package logfile

// A clock may be spread over columns: a date and a time of day, or a year, a month, a day and so on.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

var (
	// calendarNames match the names of the year and so on, down to the second.
	calendarNames = []*regexp.Regexp{
		regexp.MustCompile(`^(year|yr|yyyy|yy|jahr)$`), regexp.MustCompile(`^(month|mon|mo|mm|monat)$`), regexp.MustCompile(`^(day|dy|dd|tag)$`),
		regexp.MustCompile(`^(hour|hr|hh|stunde)$`), regexp.MustCompile(`^(minute|min|mn|mm)$`), regexp.MustCompile(`^(second|sec|ss)$`),
	}
	hourName    = regexp.MustCompile(`^(local |log |start )?(time|(uhr)?zeit|heure|h?ora|tijd|tid|czas|godzina|hour|hh:mm(:ss)?|время|时间|時刻|時間)($|[^\pL])|[ _(](time|uhrzeit|tijdstip)\)?$|^(utc|gmt|[cwe]e?s?t|[acemp][sd]t)$`)
	hourOfDay   = regexp.MustCompile(`^\d\d?[:.h]\d\d([:.]\d\d([.,:]\d+)?)?(\D.*|[+-]\d\d:?\d\d)?$|^\d{6}$|^\d\d? ?[AP]M$`)
	atMidnight  = regexp.MustCompile(`[ T](0?0:00(:00(\.0+)?)?|12:00:00 AM)$`)
	smallNumber = regexp.MustCompile(`^\d{1,4}(\.0)?$`)
)

// joinClock is the stage that makes one column of a clock's parts. It has the name that an option or the model
// gives the clock, or else that of the date.
func (o Options) joinClock(log *table.Log, source table.Source) (table.Source, error) {
	t := newInput(log, source)
	first, err := t.Peek(1)
	if err != nil {
		return t.Buffer, nil // it comes again in its turn
	}
	named := o.Time
	cs, _, _ := o.claimed(t)
	if t.Known != nil {
		cs, named = match(t.header, *t.Known), t.Known.Time
	}
	parts := clockParts(t, cs, first[0].Cells)
	kept := slices.IndexFunc(parts, func(i int) bool { return cs[i].Role == Time })
	if len(parts) < 2 || kept < 0 && cs.index(Time) >= 0 {
		return t.Buffer, nil
	}
	column := parts[max(kept, 0)]
	dropped := slices.DeleteFunc(slices.Sorted(slices.Values(parts)), func(i int) bool { return i == column })
	header := t.header
	header.Names = slices.Clone(header.Names)
	if calendarNames[0].MatchString(table.Key(header.Names[column])) && table.Key(named) != table.Key(header.Names[column]) {
		header.Names[column] = "datetime"
	}
	header.Names = without(header.Names, dropped)
	var cells []string
	return table.New(header, func() (table.Row, error) {
		r, err := t.Next()
		if err == nil {
			cells = append(cells[:0], r.Cells...)
			cells[column] = joinParts(r.Cells, parts)
			r.Cells = without(cells, dropped)
		}
		return r, err
	}), nil
}

// clockParts returns the columns of a date or its parts, and then of the hour or its parts.
// There are none if a column has the whole time.
func clockParts(t *input, cs columns, cells []string) (parts []int) {
	find := func(fits func(name, text string) bool) bool {
		for i, c := range cs {
			if (c.Role == "" || c.Role == Time) && !slices.Contains(parts, i) && fits(table.Key(c.Name), cells[i]) {
				parts = append(parts, i)
				return true
			}
		}
		return false
	}
	findNumbers := func(names []*regexp.Regexp) bool {
		for _, pattern := range names {
			if !find(func(name, text string) bool { return pattern.MatchString(name) && smallNumber.MatchString(text) }) {
				return false
			}
		}
		return true
	}
	if find(func(name, text string) bool {
		_, isStamp := clock.Resembles(&t.Marks, name, text)
		return isStamp && !atMidnight.MatchString(text) || isStamp && table.HasMeaning(name) && name != "date"
	}) {
		return nil
	}
	isDate := func(name, text string) bool {
		isTime, _ := clock.Resembles(&t.Marks, name, text)
		return isTime && !strings.Contains(atMidnight.ReplaceAllString(text, ""), ":") && !hourName.MatchString(name)
	}
	if !find(func(name, text string) bool { return name == "date" && isDate(name, text) }) && !find(isDate) {
		if !findNumbers(calendarNames[:3]) || len(cells[parts[0]]) < len("2006") {
			return nil
		}
	}
	isHour := func(name, text string) bool {
		return hourName.MatchString(name) && hourOfDay.MatchString(text) && (!cell.IsNumber(text) || len(text) == len("150405") && !strings.Contains(text, "."))
	}
	if !find(func(name, text string) bool { return name == "time" && isHour(name, text) }) && !find(isHour) {
		findNumbers(calendarNames[3:])
	}
	return parts
}

// joinParts writes the cells that [clockParts] found as one time.
func joinParts(cells []string, parts []int) string {
	var texts []string
	for _, i := range parts {
		if cells[i] == "" {
			return ""
		}
		texts = append(texts, cells[i])
	}
	date, hour := atMidnight.ReplaceAllString(texts[0], ""), texts[1:]
	if smallNumber.MatchString(date) && len(texts) >= 3 {
		date, hour = joinNumbers(texts[:3], "-"), texts[3:]
	}
	switch {
	case len(hour) == 0:
		return date
	case len(hour) == 1 && smallNumber.MatchString(hour[0]):
		hour = append(hour, "00")
	}
	return date + " " + joinNumbers(hour, ":")
}

func joinNumbers(texts []string, mark string) string {
	for i, text := range texts {
		if smallNumber.MatchString(text) {
			texts[i] = strings.TrimSuffix(text, ".0")
		}
		if len(texts[i]) == 1 {
			texts[i] = "0" + texts[i]
		}
	}
	return strings.Join(texts, mark)
}

// without deletes some cells in place. Their indexes ascend.
func without(cells []string, indexes []int) []string {
	for _, i := range slices.Backward(indexes) {
		cells = slices.Delete(cells, i, i+1)
	}
	return cells
}
