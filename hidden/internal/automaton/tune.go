package automaton

import (
	"encoding/json"
	"os"
)

var P = struct {
	Min, Echo, Gate, Conc, Flat, Stay, Target, Sym, State, Slack, Unseen, Leak float64
	Patience, Rounds, Window, Ticks, Debug, X, Y, Only, NoEM, NoEcho, Z        int
	Plan                                                                       string
}{Plan: "csngi2e5", Echo: 8, Gate: 0.04, Min: 4, Z: 8, Conc: 1, Flat: 0.3, Stay: 2, Target: 1.5, Sym: 1, State: 2, Slack: 4, Unseen: 3, Leak: 14, Patience: 24, Y: 10, X: 4096, Rounds: 40, Window: 24, Ticks: 3000}

func init() {
	if s := os.Getenv("TUNE"); s != "" {
		if err := json.Unmarshal([]byte(s), &P); err != nil {
			panic(err)
		}
	}
}
