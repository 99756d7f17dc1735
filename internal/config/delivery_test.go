package config

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDeliveryLoads(t *testing.T) {
	got := mustLoad(t, Flags{}, nil, texts{DefaultFile: `delivery:
  hotfix_labels: []
  sources: {'*': &word Releases, acme/*: *word, acme/a*: merges, a/b: {environments: [' prod* ']}, acme/web: {workflow: Deploy}}`}).Delivery
	want := map[string]Source{
		"*": {Word: FromReleases}, "acme/*": {Word: FromReleases}, "acme/a*": {Word: FromMerges},
		"a/b": {Environments: []string{"prod*"}}, "acme/web": {Workflow: "Deploy"},
	}
	if diff := cmp.Diff(want, got.Sources) + cmp.Diff([]string{"acme/web", "a/b", "acme/a*", "acme/*", "*"}, got.SourceKeys()); diff != "" {
		t.Error(diff)
	}
	if len(got.Hotfixes()) != 0 || !cmp.Equal(got.Incidents(), []string{"incident"}) {
		t.Errorf("the labels are %q and %q", got.Hotfixes(), got.Incidents())
	}
}

func TestBadSourcesNameTheirLine(t *testing.T) {
	for entry, want := range (texts{
		"a/b: release":                          `f:3: delivery.sources.a/b is "release": did you mean releases?`,
		"a/b: workflow":                         `is "workflow": use releases, merges, {environments: [NAME]} or {workflow: NAME}`,
		"a/b:":                                  "f:3: delivery.sources.a/b is empty",
		"a/b: {environments: []}":               "is empty",
		"a/b: [prod]":                           "must be releases, merges,",
		"a/b: {environment: [prod]}":            "environments",
		"a/b: {environments: prod}":             "must be a list",
		"a/b: {environments: [p], workflow: w}": "keep one",
		"api: merges":                           "f:3: delivery.sources.api names no repository",
		"a/b: merges\n    A/B: releases":        "is also set as A/B",
	}) {
		f, err := parseFile("f", "delivery:\n  sources:\n    "+entry)
		if err == nil {
			err = f.validate(f.locate)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", entry, err, want)
		}
	}
}
