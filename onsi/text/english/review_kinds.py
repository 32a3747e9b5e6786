"""Model-written sentences that show the encoder each kind of review, spread over many kinds of app on purpose."""

INFORMATIVE = """\
The app crashes every time I open the map.
It freezes when I try to send a message.
Videos won't play since the last update.
I can't log in, it keeps saying error.
Pages take forever to load even on a fast connection.
It is very slow and laggy.
Keeps closing by itself.
Crashes at launch.
Constant crashing and freezing.
Another user bullied me and my report was ignored.
The courier shouted at me and I was scared.
Notifications don't come through anymore.
The search button does nothing.
It drains my battery and uses too much memory.
It takes up too much storage space.
Can't upload my documents.
My playlists disappeared after syncing.
The screen goes black when I rotate the phone.
It shows the wrong time for my alarms.
The download gets stuck and fails.
Won't install on my tablet.
The sound cuts out with headphones.
It keeps logging me out.
The list doesn't refresh and shows old items.
My settings are not saved.
I was charged twice for one order.
The payment fails at checkout.
Too many ads pop up in the middle of a game.
The text is too small to read.
The new layout makes it hard to find the menu.
Images are blurry or don't show up.
It says no connection although I am online.
Sometimes it skips a step when I tap quickly.
Why can't I delete an item from my history?
Why does it need access to my contacts?
My account was banned for no reason.
They share my personal data without asking.
My post was removed although it broke no rule.
It is full of scammers and content that is not fit for children.
It kicks me out after a few minutes.
The driver was rude and support never answered.
There is no way to turn off autoplay.
There is no option to edit an entry.
Please add a dark mode.
Please bring back the old sorting option.
I wish it had an offline mode.
It would be nice to be able to export my notes.
Would love to see more colours and styles to choose from.
Needs a widget and landscape support.
Could you add support for my country and currency?
It should let you choose the size of the buttons.
The only thing missing is a backup feature.
Great app, but it lags when I scroll.
Love it, but I would like an option to hide the toolbar.
I would give five stars if it had a calendar view.
My only complaint is that it sometimes forgets my place.
One annoying thing is that it resets the filter whenever I go back.
""".splitlines()

EMPTY_PRAISE = """\
Great app!
I love it.
Awesome, five stars.
Very good.
nice
good app
This app is good.
Wow, amazing.
Very nice and funny app.
I like this app.
Best app ever, I use it every day.
This is by far the best music player on the market.
Highly recommended to everyone.
Thank you so much, keep up the good work.
Works perfectly, no problems at all.
Easy to use and very fast.
Worth every penny.
I can't live without it.
So much better than the one that came with my phone.
I have tried many others and always come back to this one.
It makes my life so much easier.
It just keeps getting better with every update.
The suggestions are amazingly accurate.
I love the design and all the features.
It saves me so much time.
I bought the full version after the trial and never looked back.
A must have, download it now.
Fun and addictive game.
It does exactly what I need.
The latest update fixed my problem, thanks.
I like how it learns what I want and syncs everything.
Works great on my new phone.
Navigation is smooth and the maps look beautiful.
""".splitlines()

VAGUE = """\
This app sucks.
Terrible.
Worst app ever.
I hate the new update.
It gets worse with every update.
Please fix it.
Please.
Dear team, please help me.
Fix this as soon as possible!
Useless garbage, uninstalling.
What a waste of time and money.
Get your act together, developers.
It used to be good.
One star until it is fixed.
I would give zero stars if I could.
Very disappointed and frustrated.
A company this big should be able to make a decent app.
Needs a lot of work.
So many problems.
What is wrong with you people?
I am going back to the old version.
I will use the website instead.
I have tried reinstalling it several times.
I have been using this for two years.
I am on a Samsung phone with the latest Android.
I don't usually write reviews.
It's okay I guess.
I just downloaded it, let's see.
My friend told me about it.
The other app is better.
Hello everyone, have a good day.
I will change my rating later.
""".splitlines()

PROMOTION = """\
Use my referral code to get a free bonus.
Enter my promo code and earn 50 dollars.
Follow me and I will follow you back.
Please subscribe to my channel and like my videos.
Visit my website for free coins and gems.
Earn money from home, message me on WhatsApp.
Click this link to win a prize.
Contact this expert, he recovered all my money.
Add me, my username is below.
Please make my video go viral and give me more followers.
""".splitlines()

EXAMPLES = {"INFORMATIVE": INFORMATIVE, "EMPTY_PRAISE": EMPTY_PRAISE, "VAGUE": VAGUE, "PROMOTION": PROMOTION}
