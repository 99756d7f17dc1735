package fakehub

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func inBoard(fields string) string {
	return `{o:organization(login:"acme"){b:projectV2(number:1){` + fields + `}}}`
}

// onPlan puts the shop's issue in the Todo column of a new board, and then goes on with change.
func onPlan(change func(*shop, *world.Card)) func(*shop) {
	return func(s *shop) {
		card := s.AddCard(s.AddBoard(s.org, "Plan"), s.issue, s.otter)
		card.Board.Repositories = []*world.Repository{s.repository}
		s.MoveCard(card, s.otter, "Todo")
		s.Advance(time.Hour)
		change(s, card)
	}
}

func TestBoards(t *testing.T) {
	const (
		events = `updatedAt t:timelineItems(first:9){nodes{...on ProjectV2Event{project{number}} ...on ProjectV2ItemStatusChangedEvent{previousStatus status}}}`
		status = `s:fieldValueByName(name:"Status"){...on ProjectV2ItemFieldSingleSelectValue{name updatedAt}}`
		added  = "{r:{i:{updatedAt:2026-06-01T12:00:00Z,t:{nodes:[{project:{number:1}},{project:{number:1},previousStatus:,status:Todo}"
	)
	plain, old := onPlan(func(*shop, *world.Card) {}), Faults{OldEnterprise: true}
	archived := onPlan(func(_ *shop, card *world.Card) { card.Archived = true })
	multiSelect := onPlan(func(s *shop, card *world.Card) {
		s.SetField(card, s.AddField(card.Board, "Tags", world.MultiSelectField).Name, "a, b")
	})
	ids := newShop()
	plain(ids)
	boardID, byCardID := ids.Boards[0].ID, `{node(id:"`+ids.Boards[0].Cards[0].ID+`"){...on ProjectV2Item{type}}}`
	runShopCases(t, []shopCase{
		{name: "a move leaves updatedAt", change: onPlan(func(s *shop, card *world.Card) { s.MoveCard(card, s.otter, "Done") }),
			query: inIssue(events), want: added + ",{project:{number:1},previousStatus:Todo,status:Done}]}}}}"},
		{name: "a move with no event", change: onPlan(func(s *shop, card *world.Card) { s.WithoutEvents(func() { s.MoveCard(card, s.otter, "Done") }) }),
			query: inIssue(events + ` projectItems(first:1){nodes{` + status + `}}`), want: added + "]},projectItems:{nodes:[{s:{name:Done,updatedAt:2026-06-01T14:00:00Z}}]}}}}"},
		{name: "the same value moves nothing", change: onPlan(func(s *shop, card *world.Card) { s.SetField(card, "Status", "Todo") }),
			query: inBoard(`items(first:1){nodes{updatedAt}}`), want: "{o:{b:{items:{nodes:[{updatedAt:2026-06-01T13:00:00Z}]}}}}"},
		{name: "a card by id", change: plain, query: byCardID, want: "{node:{type:ISSUE}}"},
		{name: "a removed card", change: onPlan(func(s *shop, card *world.Card) { s.RemoveCard(card, s.otter) }), query: byCardID, want: "{node:null} !NOT_FOUND[node]"},
		{name: "a deleted issue's card", change: onPlan(func(s *shop, _ *world.Card) { s.DeleteIssue(s.issue) }), query: byCardID, want: "{node:null} !NOT_FOUND[node]"},
		{name: "a transferred issue's card", change: onPlan(func(s *shop, _ *world.Card) { s.TransferIssue(s.issue, s.otter, s.other) }),
			query: inBoard(`items(first:1){nodes{content{...on Issue{resourcePath}}}}`), want: "{o:{b:{items:{nodes:[{content:{resourcePath:/acme/other/issues/1}}]}}}}"},
		{name: "a deleted board", change: onPlan(func(s *shop, card *world.Card) { s.DeleteBoard(card.Board) }),
			query: inIssue(`t:timelineItems(first:1){nodes{...on ProjectV2Event{project{id}}}}`), want: "{r:{i:{t:{nodes:[{project:null}]}}}}"},
		{name: "a board hides archived cards", change: archived, query: inBoard(`a:items{totalCount} b:items(archivedStates:[ARCHIVED,NOT_ARCHIVED]){totalCount}`),
			want: "{o:{b:{a:{totalCount:0},b:{totalCount:1}}}}"},
		{name: "an item shows them", change: archived, query: inIssue(`a:projectItems{totalCount} b:projectItems(includeArchived:false){totalCount}`),
			want: "{r:{i:{a:{totalCount:1},b:{totalCount:0}}}}"},
		{name: "draft and redacted, dragged", faults: Faults{Hidden: []string{"acme/shop"}},
			change: onPlan(func(s *shop, card *world.Card) { s.DragCard(s.AddDraftCard(card.Board, s.otter, "Idea"), 0) }),
			query:  inBoard(`items(first:2){nodes{type content{...on DraftIssue{title}} fieldValues{totalCount}}}`),
			want:   "{o:{b:{items:{nodes:[{type:DRAFT_ISSUE,content:{title:Idea},fieldValues:{totalCount:1}},{type:REDACTED,content:null,fieldValues:{totalCount:0}}]}}}}"},
		{name: "values", change: onPlan(func(s *shop, card *world.Card) {
			s.Assign(s.issue, s.otter, s.otter)
			s.SetField(card, s.AddField(card.Board, "Size", world.NumberField).Name, "2.5")
			s.SetField(card, s.AddField(card.Board, "Sprint", world.IterationField, "One", "Two").Name, "Two")
		}), query: inBoard(`items(first:1){nodes{fieldValues(first:9){nodes{...on ProjectV2ItemFieldTextValue{text} ...on ProjectV2ItemFieldUserValue{users(first:1){nodes{login}}}
			...on ProjectV2ItemFieldSingleSelectValue{name field{...on ProjectV2FieldCommon{name}}} ...on ProjectV2ItemFieldRepositoryValue{repository{name}}
			...on ProjectV2ItemFieldNumberValue{number} ...on ProjectV2ItemFieldIterationValue{title startDate}}}}}`),
			want: "{o:{b:{items:{nodes:[{fieldValues:{nodes:[{text:Issue},{users:{nodes:[{login:otter}]}},{name:Todo,field:{name:Status}},{repository:{name:shop}},{number:2.5},{title:Two,startDate:2026-06-15}]}}]}}}}"},
		{name: "iterations end", change: onPlan(func(s *shop, card *world.Card) {
			s.AddField(card.Board, "Sprint", world.IterationField, "One", "Two")
			s.Advance(15 * day)
		}), query: inBoard(`field(name:"Sprint"){...on ProjectV2IterationField{c:configuration{iterations{title} completedIterations{title}}}}`),
			want: "{o:{b:{field:{c:{iterations:[{title:Two}],completedIterations:[{title:One}]}}}}}"},
		{name: "a repository's boards", change: onPlan(func(s *shop, _ *world.Card) { s.AddBoard(s.org, "Unlinked") }),
			query: inShop(`projectsV2(first:9){nodes{title}} owner{...on ProjectV2Owner{projectsV2(first:9){nodes{number}}}}`),
			want:  "{r:{projectsV2:{nodes:[{title:Plan}]},owner:{projectsV2:{nodes:[{number:2},{number:1}]}}}}"},
		{name: "hidden board", change: plain, faults: Faults{Hidden: []string{boardID}}, query: byCardID, want: "{node:null} !NOT_FOUND[node]"},
		{name: "no permission", change: plain, faults: Faults{BoardsForbidden: true}, query: inShop(`projectsV2{totalCount}`), want: "{r:null} !FORBIDDEN[r,projectsV2]"},
		{name: "no scope", change: plain, faults: Faults{Scopes: []string{"repo"}}, query: byCardID, want: "!INSUFFICIENT_SCOPES"},
		{name: "old server, archivedStates", faults: old, query: inBoard(`items(archivedStates:[ARCHIVED]){totalCount}`), want: "!argumentNotAccepted"},
		{name: "old server, events", change: plain, faults: old, query: inIssue(`t:timelineItems(first:9){nodes{__typename}}`), want: "{r:{i:{t:{nodes:[]}}}}"},
		{name: "old server, multi-select", change: multiSelect, faults: old, query: inBoard(`fields{totalCount} items(first:1){nodes{fieldValues{totalCount}}}`),
			want: "{o:{b:{fields:{totalCount:8},items:{nodes:[{fieldValues:{totalCount:3}}]}}}}"},
	})
}

func TestLinks(t *testing.T) {
	// linkOther links the shop's issue to a new issue 1 in acme/other, and then goes on with change.
	linkOther := func(kind world.LinkKind, change func(*shop, world.Link)) func(*shop) {
		return func(s *shop) {
			l := world.Link{From: s.issue, Kind: kind, To: s.OpenIssue(s.other, s.otter, "Far")}
			s.AddLink(l, s.otter)
			change(s, l)
		}
	}
	keep, remove := func(*shop, world.Link) {}, func(s *shop, l world.Link) { s.RemoveLink(l, s.otter) }
	const types = `t:timelineItems(first:9){nodes{__typename}}`
	const closing = `a:closedByPullRequestsReferences{totalCount} b:closedByPullRequestsReferences(includeClosedPrs:true){totalCount}
		c:closedByPullRequestsReferences(includeClosedPrs:true,userLinkedOnly:true){totalCount}`
	const blockers = `blockedBy{totalCount} t:timelineItems(first:9){nodes{...on BlockedByAddedEvent{blockingIssue{number}}}}`
	inFar := func(fields string) string {
		return `{r:repository(owner:"acme",name:"other"){i:issue(number:1){` + fields + `}}}`
	}
	runShopCases(t, []shopCase{
		{name: "sub-issue", change: linkOther(world.ParentOf, keep), query: inIssue(`updatedAt subIssues(first:1){nodes{parent{number} ` + types + `}}`),
			want: "{r:{i:{updatedAt:2026-06-01T12:00:00Z,subIssues:{nodes:[{parent:{number:2},t:{nodes:[{__typename:ParentIssueAddedEvent}]}}]}}}}"},
		{name: "a new parent replaces the old", change: linkOther(world.ParentOf, func(s *shop, l world.Link) {
			s.AddLink(world.Link{From: s.OpenIssue(s.other, s.otter, "New"), Kind: world.ParentOf, To: l.To}, s.otter)
		}), query: inIssue(`subIssues{totalCount} ` + types), want: "{r:{i:{subIssues:{totalCount:0},t:{nodes:[{__typename:SubIssueAddedEvent},{__typename:SubIssueRemovedEvent}]}}}}"},
		{name: "blocking", change: linkOther(world.BlockedBy, keep), query: inFar(`blocking(first:1){nodes{number}} blockedBy{totalCount}`), want: "{r:{i:{blocking:{nodes:[{number:2}]},blockedBy:{totalCount:0}}}}"},
		{name: "unblocked", change: linkOther(world.BlockedBy, remove), query: inFar(types), want: "{r:{i:{t:{nodes:[{__typename:BlockingAddedEvent},{__typename:BlockingRemovedEvent}]}}}}"},
		{name: "hidden end", change: linkOther(world.BlockedBy, keep), faults: Faults{Hidden: []string{"acme/other"}},
			query: inIssue(blockers), want: "{r:{i:{blockedBy:{totalCount:0},t:{nodes:[{blockingIssue:null}]}}}}"},
		{name: "deleted end", change: linkOther(world.BlockedBy, func(s *shop, _ world.Link) { s.DeleteRepository(s.other) }),
			query: inIssue(blockers), want: "{r:{i:{blockedBy:{totalCount:0},t:{nodes:[{blockingIssue:null}]}}}}"},
		{name: "transferred end", change: linkOther(world.BlockedBy, func(s *shop, l world.Link) { s.TransferIssue(l.To, s.otter, s.repository) }),
			query: inIssue(blockers), want: "{r:{i:{blockedBy:{totalCount:1},t:{nodes:[{blockingIssue:{number:3}}]}}}}"},
		{name: "duplicate", change: linkOther(world.DuplicateOf, keep),
			query: inFar(`duplicateOf{id} t:timelineItems(first:1){nodes{...on MarkedAsDuplicateEvent{duplicate{...on Issue{duplicateOf{title}}} canonical{...on Issue{title}}}}}`),
			want:  "{r:{i:{duplicateOf:null,t:{nodes:[{duplicate:{duplicateOf:{title:Far}},canonical:{title:Far}}]}}}}"},
		{name: "keyword in a closed pull request", change: func(s *shop) {
			s.AddLink(world.Link{From: s.pull, Kind: world.Closes, To: s.issue}, s.otter)
			s.Close(s.pull, s.otter)
		},
			query: inIssue(closing), want: "{r:{i:{a:{totalCount:0},b:{totalCount:1},c:{totalCount:0}}}}"},
		{name: "keyword off the default branch", change: func(s *shop) {
			s.AddLink(world.Link{From: s.pull, Kind: world.Closes, To: s.issue}, s.otter)
			s.ChangeBase(s.pull, s.otter, "next")
		},
			query: inPull(`closingIssuesReferences{totalCount}`), want: "{r:{p:{closingIssuesReferences:{totalCount:0}}}}"},
		{name: "connected on the pull request", change: func(s *shop) { s.AddLink(world.Link{From: s.pull, Kind: world.ConnectedTo, To: s.issue}, s.otter) },
			query: inIssue(closing + types), want: "{r:{i:{a:{totalCount:1},b:{totalCount:1},c:{totalCount:1},t:{nodes:[]}}}}"},
		{name: "a merge closes the issue", change: func(s *shop) {
			s.AddLink(world.Link{From: s.issue, Kind: world.ConnectedTo, To: s.pull}, s.otter)
			s.Merge(s.pull, s.otter)
		},
			query: inIssue(`state t:timelineItems(first:9){nodes{...on ConnectedEvent{source{__typename} subject{__typename}} ...on ClosedEvent{closer{__typename}}}}`),
			want:  "{r:{i:{state:CLOSED,t:{nodes:[{source:{__typename:Issue},subject:{__typename:PullRequest}},{closer:{__typename:PullRequest}}]}}}}"},
		{name: "old server", faults: Faults{OldEnterprise: true}, query: inIssue(`parent{id} blocking{totalCount} duplicateOf{id} closedByPullRequestsReferences{totalCount}`),
			want: "!undefinedField !undefinedField !undefinedField !undefinedField"},
	})
}
