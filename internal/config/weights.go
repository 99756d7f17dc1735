package config

import "fmt"

// Scout holds the settings of repository discovery.
type Scout struct {
	Weights Weights `yaml:"weights"`
}

// Weights are the parts of the potential score. Only their proportions matter.
type Weights struct {
	Velocity float64 `yaml:"velocity"`
	Recency  float64 `yaml:"recency"`
	Activity float64 `yaml:"activity"`
	Momentum float64 `yaml:"momentum"`
	Readme   float64 `yaml:"readme"`
}

// Sum adds the weights up.
func (w Weights) Sum() float64 { return w.Velocity + w.Recency + w.Activity + w.Momentum + w.Readme }

func (s Scout) validate(locate func(key string) string) error {
	if s.Weights.Sum() == 0 {
		return fmt.Errorf("%s are all 0: give at least one a weight", locate("scout.weights"))
	}
	return nil
}
