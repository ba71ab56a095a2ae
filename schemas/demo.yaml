# The rules of `askgate demo`. The analyst has none, and sees all that Postgres grants.
roles:
  support:
    hide: [public.suppliers]
    mask:
      public.customers.email: "'***@' || split_part(email, '@', 2)"
    rows:
      public.orders: "region = 'Europe'"
