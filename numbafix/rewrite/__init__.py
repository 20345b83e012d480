"""Building blocks for fixes. Only the edited fragments change; all other bytes stay."""
