package automaton

import (
	"encoding/json"
	"os"
)

var P = struct {
	Conc, Flat, Stay, Target, Sym, State, Slack, Unseen, Leak float64
	Patience, Rounds, Window, Ticks, Debug, X, Y                           int
}{Conc: 1, Flat: 0.3, Stay: 2, Target: 1.5, Sym: 1, State: 2, Slack: 4, Unseen: 3, Leak: 14, Patience: 16, Rounds: 40, Window: 24, Ticks: 3000}

func init() {
	if s := os.Getenv("TUNE"); s != "" {
		if err := json.Unmarshal([]byte(s), &P); err != nil {
			panic(err)
		}
	}
}
