categories:
  - {name: fixes, labels: [bug, hotfix], types: [Bug], titles: ['Fix *', 'Revert *']}
  - {name: features, labels: [enhancement], types: [Feature]}
  - {name: upkeep, labels: [chore, dependencies], types: [Task], titles: ['Bump *', 'Tidy *', 'Document *', '* tests *']}
