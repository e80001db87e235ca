// Piaget learns how a black box works from its logs, or by acting on it, and writes it down as rules.
// Run `piaget help` for its commands.
package main

import (
	"os"

	"github.com/piaget/piaget/internal/cli"
)

func main() { os.Exit(cli.Main()) }
