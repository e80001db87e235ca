package piaget

import "github.com/piaget/piaget/hidden"

var Stats = hidden.Stats
