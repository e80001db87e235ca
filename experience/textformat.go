package experience

// Event names the column that holds the templates of a text log's lines.
const Event = "event"

// A TextFormat tells how the lines of a text log are made rows. It is never changed, so layouts share it.
type TextFormat struct {
	// Stamp is the form of a line's time, as for strftime, or "" if lines have none.
	Stamp string `json:"stamp,omitempty"`
	// Before and After have the kinds of the header's fields on either side of the time.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	// Pairs says that the lines are in logfmt, so that each key=value is data and no part of a template.
	Pairs bool `json:"pairs,omitempty"`
	// Templates are messages with <#> for a value that its looks give away, and <*> for one that may be any word.
	Templates []string `json:"templates"`
	// Columns names those after the time and the event, and Names has the column of each name that a value may have.
	Columns []string          `json:"columns,omitempty"`
	Names   map[string]string `json:"names,omitempty"`
	// EpisodePattern is the regular expression that finds a line's episode, if the user gave one.
	EpisodePattern string `json:"episode_pattern,omitempty"`
}
