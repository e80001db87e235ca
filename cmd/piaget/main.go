// Piaget learns how a black box works from its logs, or by acting on it, and writes it down as rules.
// Run `piaget help` for its commands.
package main

import (
	"os"
	"runtime/debug"

	"github.com/piaget/piaget/internal/cli"
)

func main() {
	// The learner's large tables hold no pointers, so collecting them sooner costs little time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(80)
	}
	os.Exit(cli.Main())
}
