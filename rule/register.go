package rule

// A Register is a value that the system holds from an earlier step, for the episode or for each key.
type Register struct {
	// Name is what rules call it, as in "held value[key]", and Column is where its values come from.
	Name   string `json:"name"`
	Column string `json:"column"`
	// Meaning says what sets it and what clears it.
	Meaning string `json:"meaning"`
}

func registersSection(registers []Register) section {
	s := section{title: "Values that are held"}
	for _, r := range registers {
		s.rows = append(s.rows, []string{r.Name, "is " + r.Meaning})
	}
	return s
}
