null.a;
