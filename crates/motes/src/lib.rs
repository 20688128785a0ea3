//! A particle-effects engine for games, tools and the web.
