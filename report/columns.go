package report

import (
	"cmp"

	"github.com/piaget/piaget/logfile"
)

// Columns tells how a log's columns are read, in one line for each role, and which hold numbers.
func Columns(columns []logfile.Column) string {
	var rows [][]string
	for _, role := range []logfile.Role{logfile.Input, logfile.Output, logfile.Episode, logfile.End, logfile.Time, logfile.Ignored} {
		var names []string
		pace := ""
		for _, c := range columns {
			if c.Role == role {
				names = append(names, c.Name)
				if c.Pace != "" {
					pace = ", " + c.Pace
				}
			}
		}
		if lack := whenAbsent[role]; names != nil || lack != "" {
			rows = append(rows, []string{string(role), cmp.Or(list(names), lack) + pace})
		}
	}
	var numbers, codes, ids, reasons []string
	for _, c := range columns {
		if c.Role == logfile.SetAside {
			reasons = append(reasons, readable(c.Name)+": "+c.Why)
		} else if c.Ids {
			ids = append(ids, c.Name)
		} else if c.Numbers && c.Discrete {
			codes = append(codes, c.Name)
		} else if c.Numbers {
			numbers = append(numbers, c.Name)
		}
	}
	if numbers != nil {
		rows = append(rows, []string{"numbers", list(numbers) + "; if any are codes, name them with --discrete"})
	}
	if codes != nil {
		rows = append(rows, []string{"discrete", list(codes)})
	}
	if ids != nil {
		rows = append(rows, []string{"ids or text", list(ids) + "; values may be copied and compared, and new ones are normal"})
	}
	for _, reason := range abridge(reasons, 6) {
		rows = append(rows, []string{string(logfile.SetAside), reason})
	}
	return "Columns\n" + labelled(rows)
}

// whenAbsent words the lack of a role, where that may be an oversight.
var whenAbsent = map[logfile.Role]string{
	logfile.Input:   "none; if there are actions, name them with --inputs",
	logfile.Episode: "none, so each log is one episode",
}
