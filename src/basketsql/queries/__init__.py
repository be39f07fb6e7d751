"""What the questions about a result share: their context, their listings, their screens, and counting by strata."""
